package dev.mullion.connectors.mongo;

import com.mongodb.ReadPreference;
import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.connectors.mongo.pipeline.MongoTable;
import dev.mullion.connectors.mongo.pipeline.Pipeline;
import dev.mullion.connectors.mongo.pipeline.PipelineWriter;
import dev.mullion.dialects.capability.Profile;
import dev.mullion.dialects.capability.Version;
import dev.mullion.dialects.mongodb.MongoDb;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.CatalogCache;
import dev.mullion.engine.source.Fragment;
import dev.mullion.engine.source.Inquiry;
import dev.mullion.engine.source.Link;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.SourceConvention;
import dev.mullion.engine.source.SourceDescription;
import dev.mullion.engine.source.SourceSchema;
import dev.mullion.engine.source.TableSchema;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.DocumentTable;
import dev.mullion.plan.SourceTable;
import dev.mullion.plan.type.Kind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.RawBsonDocument;
import org.jspecify.annotations.Nullable;

/** A MongoDB deployment. Its databases are schemas, and its collections and views are tables. */
public final class MongoSource implements Source {
    private final SourceConfig config;
    private static final String PADDING = "x".repeat(1_000);

    /** For a server before 5.1, which cannot make up documents: 1 ms and 100 Mbit/s. */
    private static final Link UNTIMED = new Link(1e6, 80);

    private final SourceConvention convention;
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

    /** The operators that an aggregation pipeline runs. */
    private final class MongoConvention extends SourceConvention {
        MongoConvention() {
            super(config.name(), config.pushdown(), config.poolSize());
        }

        @Override
        public Profile profile() {
            return describe().profile();
        }

        @Override
        protected Fragment write(RelNode plan, QueryScope scope) {
            return new Aggregate(deployment(), lessons, PipelineWriter.write(plan, profile()));
        }

        /** The server makes up an array, which needs no collection. */
        @Override
        protected Link timeLink(QueryScope scope) {
            Deployment reached = deployment();
            try {
                return Link.timed(bytes -> reached.ask(
                        scope,
                        () -> reached.client()
                                .getDatabase(reached.defaultDatabase())
                                .aggregate(
                                        List.of(BsonDocument.parse(
                                                "{$documents: [{n: {$map: {input: {$range: [0, %d]}, in: '%s'}}}]}"
                                                        .formatted(1 + bytes / PADDING.length(), PADDING))),
                                        RawBsonDocument.class)
                                .first()));
            } catch (MullionException older) {
                scope.check();
                return UNTIMED;
            }
        }
    }

    public MongoSource(SourceConfig config) {
        this.config = config;
        this.convention = new MongoConvention();
    }

    @Override
    public SourceSchema schema(Inquiry inquiry) {
        Supplier<Sampler> sampler = () -> new Sampler(config, deployment(), lessons, inquiry.scope());
        return new SourceSchema(
                name(),
                () -> deployment().defaultDatabase(),
                () -> catalog.names(List.of(), inquiry, () -> sampler.get().databases()),
                database -> TableSchema.of(
                        catalog.names(
                                List.of(database), inquiry, () -> sampler.get().collections(database)),
                        name -> catalog.table(
                                database, name, inquiry, () -> sampler.get().table(database, name))));
    }

    @Override
    public SourceConvention convention() {
        return convention;
    }

    @Override
    public Optional<String> changeTime(String schema, String table) {
        return config.table(schema, table).changeTime();
    }

    @Override
    public Optional<DocumentTable> withField(DocumentTable table, List<String> parents, Name name, QueryScope scope) {
        return new Sampler(config, deployment(), lessons, scope)
                .search((MongoTable) table, parents, name.text(), name.quoted());
    }

    /** The engine reads the parts of nested values, of which the stream has learned by then. */
    @Override
    public Optional<MullionException> learn(SourceTable table, MullionException misfit) {
        Map<String, RelDataType> now = ((MongoTable)
                        schema(Inquiry.of(new QueryScope())).table(table.schema(), table.name()))
                .fields()
                .types();
        return table.columns().stream()
                .filter(column -> Kind.of(column.type()).isNested()
                        && lessons.hasLearnedOf(table, column.name())
                        && !column.type().equals(now.get(column.name())))
                .findFirst()
                .map(column -> SampleLessons.missed((MongoTable) table, "a type inside " + column.name()));
    }

    @Override
    public SourceDescription describe() {
        SourceDescription known = description;
        if (known == null) {
            Deployment reached = deployment();
            BsonDocument build = reached.ask(
                    new QueryScope(),
                    () -> reached.client()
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

    private synchronized Deployment deployment() {
        if (closed) {
            throw ErrorCode.SOURCE_UNREACHABLE.error("source " + name() + " has been closed");
        }
        if (deployment == null) {
            deployment = new Deployment(config);
        }
        return deployment;
    }
}
