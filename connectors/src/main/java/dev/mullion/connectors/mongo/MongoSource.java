package dev.mullion.connectors.mongo;

import com.mongodb.ReadPreference;
import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.connectors.mongo.pipeline.MongoTable;
import dev.mullion.connectors.mongo.pipeline.Pipeline;
import dev.mullion.connectors.mongo.pipeline.PipelineWriter;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.dialects.capability.Version;
import dev.mullion.dialects.mongodb.MongoDb;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.CatalogCache;
import dev.mullion.engine.source.Fragment;
import dev.mullion.engine.source.Pushdown;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.SourceDescription;
import dev.mullion.engine.source.Translation;
import dev.mullion.plan.SourceTable;
import dev.mullion.plan.type.Kind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.jspecify.annotations.Nullable;

/** A MongoDB deployment. Its databases are schemas, and its collections and views are tables. */
public final class MongoSource implements Source {
    private final SourceConfig config;
    private final CatalogCache catalog = new CatalogCache();
    private final SampleLessons lessons = new SampleLessons(catalog);

    // Both guarded by this.
    private @Nullable Deployment deployment;
    private boolean closed;

    private volatile @Nullable SourceDescription description;

    private record Aggregate(Deployment deployment, SampleLessons lessons, Pipeline pipeline)
            implements Fragment.Streamed {
        @Override
        public String text() {
            return pipeline.json();
        }

        @Override
        public BatchStream open(QueryScope scope) {
            return MongoStream.open(deployment, lessons, pipeline, scope);
        }
    }

    public MongoSource(SourceConfig config) {
        this.config = config;
    }

    @Override
    public String name() {
        return config.name();
    }

    @Override
    public String defaultSchema() {
        return deployment().defaultDatabase();
    }

    @Override
    public List<String> schemas() {
        return catalog.schemas(() -> sampler().databases());
    }

    @Override
    public List<String> tables(String schema) {
        return catalog.tables(schema, () -> sampler().collections(schema));
    }

    @Override
    public SourceTable table(String schema, String name) {
        return catalog.table(schema, name, () -> sampler().table(schema, name));
    }

    @Override
    public Optional<String> changeTime(String schema, String table) {
        return config.table(schema, table).changeTime();
    }

    /** The engine reads the parts of nested values, of which the stream has learned by then. */
    @Override
    public Optional<MullionException> learn(SourceTable table, MullionException misfit) {
        Map<String, RelDataType> now =
                ((MongoTable) table(table.schema(), table.name())).fields().types();
        return table.columns().stream()
                .filter(column -> Kind.of(column.type()).isNested()
                        && lessons.hasLearnedOf(table, column.name())
                        && !column.type().equals(now.get(column.name())))
                .findFirst()
                .map(column -> SampleLessons.missed((MongoTable) table, "a type inside " + column.name()));
    }

    @Override
    public Translation offer(RelNode plan, Pushdown pushdown) {
        try {
            return new Translation.Pushed(new Aggregate(
                    deployment(), lessons, PipelineWriter.write(plan, describe().profile())));
        } catch (Refusal refusal) {
            return new Translation.Kept(refusal.reason());
        }
    }

    @Override
    public Pushdown pushdown() {
        return config.pushdown();
    }

    @Override
    public int connectionLimit() {
        return config.poolSize();
    }

    @Override
    public SourceDescription describe() {
        SourceDescription known = description;
        if (known == null) {
            Deployment reached = deployment();
            BsonDocument build = reached.ask(() -> reached.client()
                    .getDatabase("admin")
                    .runCommand(
                            new BsonDocument("buildInfo", new BsonInt32(1)),
                            ReadPreference.primaryPreferred(),
                            BsonDocument.class));
            BsonArray parts = build.getArray("versionArray");
            Version version = new Version(
                    parts.get(0).asNumber().intValue(), parts.get(1).asNumber().intValue());
            known = new SourceDescription(
                    "MongoDB " + build.getString("version").getValue(), config.profile(new MongoDb(), version));
            description = known;
        }
        return known;
    }

    @Override
    public boolean ping() {
        sampler().databases();
        return true;
    }

    @Override
    public void refresh() {
        catalog.clear();
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (deployment != null) {
            deployment.close();
        }
    }

    private Sampler sampler() {
        return new Sampler(config, deployment(), lessons);
    }

    private synchronized Deployment deployment() {
        if (closed) {
            throw new MullionException(ErrorCode.SOURCE_UNREACHABLE, "source " + name() + " has been closed");
        }
        if (deployment == null) {
            deployment = new Deployment(config);
        }
        return deployment;
    }
}
