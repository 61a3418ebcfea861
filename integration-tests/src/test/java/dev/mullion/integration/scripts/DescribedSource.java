package dev.mullion.integration.scripts;

import dev.mullion.connectors.config.OptionMap;
import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.connectors.config.TableConfig;
import dev.mullion.connectors.document.BsonValues;
import dev.mullion.connectors.document.TypeCensus;
import dev.mullion.connectors.mongo.pipeline.MongoTable;
import dev.mullion.connectors.mongo.pipeline.PipelineWriter;
import dev.mullion.dialects.capability.Dialect;
import dev.mullion.dialects.capability.NativeColumn;
import dev.mullion.dialects.capability.Profile;
import dev.mullion.dialects.capability.ReadOptions;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.dialects.capability.SourceKind;
import dev.mullion.dialects.capability.SqlTable;
import dev.mullion.dialects.capability.StoredColumn;
import dev.mullion.dialects.capability.Version;
import dev.mullion.dialects.write.SqlWriter;
import dev.mullion.dialects.write.WrittenQuery;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.language.bind.BindContext;
import dev.mullion.engine.language.bind.Binder;
import dev.mullion.engine.language.function.Compatibility;
import dev.mullion.engine.language.parse.Script;
import dev.mullion.engine.language.parse.Statement;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Fragment;
import dev.mullion.engine.source.Inquiry;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.SourceConvention;
import dev.mullion.engine.source.SourceDescription;
import dev.mullion.engine.source.SourceSchema;
import dev.mullion.engine.source.TableSchema;
import dev.mullion.engine.value.DecimalScales;
import dev.mullion.plan.Each;
import dev.mullion.plan.SourceTable;
import dev.mullion.plan.Statistics;
import dev.mullion.plan.TableIndex;
import java.nio.file.Path;
import java.sql.Types;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import org.apache.calcite.rel.RelNode;
import org.bson.BsonDocument;

/** A source that is only the description of its tables, so that a query can be planned with no server. */
public final class DescribedSource implements Source {
    private static final String SCHEMA = "PUBLIC";
    private static final Pattern COLUMN = Pattern.compile(
            "(\\w+) (\\w+)(?:\\((\\d+)(?:,(\\d+))?\\))?( NOT NULL)?(?: \\[(.+?)])?(?: ~(\\d+))?( IN ORDER)?");

    private static final Pattern INDEX = Pattern.compile("INDEX\\((.+?)\\)");

    private final SourceKind kind;
    private final SourceConfig config;
    private final SourceConvention convention;
    private final Map<String, SourceTable> tables = new LinkedHashMap<>();

    /** The options are those of a source in the config. */
    public DescribedSource(String name, SourceKind kind, Map<String, Object> options) {
        this.kind = kind;
        this.config = SourceConfig.read(
                name,
                kind instanceof Dialect ? "jdbc:described:" : "mongodb://described",
                Path.of(""),
                OptionMap.of(options));
        this.convention = new SourceConvention(name, config.pushdown(), config.poolSize()) {
            @Override
            public Profile profile() {
                return config.profile(kind, Version.LATEST);
            }

            @Override
            protected Fragment write(RelNode plan, QueryScope scope) {
                return new Unsent(
                        kind instanceof Dialect dialect
                                ? new SqlWriter(dialect, profile()).write(plan).text()
                                : PipelineWriter.write(plan, profile()).json());
            }
        };
    }

    private record Unsent(String text) implements Fragment.Streamed {
        @Override
        public BatchStream open(QueryScope scope) {
            throw new UnsupportedOperationException("there is no server");
        }
    }

    /** A source {@code db} of one table, {@code T}. */
    public static DescribedSource of(Dialect dialect, String columns) {
        return new DescribedSource("db", dialect, Map.of()).with("T", OptionalLong.empty(), columns);
    }

    /**
     * Adds a table. Its columns stand between commas, each as "name type" in the source's own words, with any of a
     * precision and scale, NOT NULL, a [collation] and a ~count of distinct values after that. For MongoDB it is a document.
     */
    public DescribedSource with(String name, OptionalLong rows, String columns) {
        if (!(kind instanceof Dialect dialect)) {
            TypeCensus census = new TypeCensus();
            BsonValues.count(BsonDocument.parse(columns), census);
            TableConfig options = config.table(SCHEMA, name);
            tables.put(
                    name,
                    new MongoTable(
                            name(),
                            SCHEMA,
                            name,
                            options,
                            census,
                            MongoTable.columnsOf(census, options),
                            rows,
                            false,
                            false));
            return this;
        }
        ReadOptions options = new ReadOptions(Version.LATEST, ReadOptions.Scale.USUAL, false, Optional.empty());
        List<StoredColumn> stored = new ArrayList<>();
        Map<String, Statistics> statistics = new HashMap<>();
        COLUMN.matcher(INDEX.matcher(columns).replaceAll("")).results().forEach(found -> {
            int first = Integer.parseInt(Objects.requireNonNullElse(found.group(3), "0"));
            stored.add(dialect.column(
                    new NativeColumn(
                            name() + "." + name.toLowerCase(Locale.ROOT),
                            found.group(1),
                            found.group(1).startsWith("DISTINCT") ? Types.DISTINCT : Types.OTHER,
                            found.group(2),
                            first,
                            found.group(4) == null ? first : Integer.parseInt(found.group(4)),
                            found.group(5) == null,
                            Objects.requireNonNullElse(found.group(6), "")),
                    options));
            if (found.group(7) != null) {
                statistics.put(
                        found.group(1),
                        new Statistics(
                                OptionalDouble.of(Double.parseDouble(found.group(7))),
                                0,
                                Optional.empty(),
                                found.group(8) != null));
            }
        });
        tables.put(
                name,
                new SqlTable(
                        name(),
                        SCHEMA,
                        name,
                        stored,
                        rows,
                        statistics,
                        Each.map(
                                INDEX.matcher(columns).results().toList(),
                                index -> new TableIndex(List.of(index.group(1).split(" ", -1)), false)),
                        ""));
        return this;
    }

    /** Its first table. */
    public SqlTable table() {
        return (SqlTable) tables.values().iterator().next();
    }

    /** The query as the dialect writes it; throws {@link Refusal} if some of it would not be exact. */
    public WrittenQuery write(String query) {
        return write(query, Version.LATEST);
    }

    public WrittenQuery write(String query, Version version) {
        BindContext context = new BindContext(
                new Catalog(List.of(this)),
                List.of(),
                List.of(),
                ZoneId.of("UTC"),
                Instant.EPOCH,
                false,
                DecimalScales.UNTRIED,
                Compatibility.MULLION);
        RelNode plan = Binder.bind((Statement.Query) Script.parse(query).get(0), context, Optional.empty())
                .plan();
        return new SqlWriter((Dialect) kind, config.profile(kind, version)).write(plan);
    }

    @Override
    public SourceSchema schema(Inquiry inquiry) {
        return SourceSchema.of(name(), SCHEMA, () -> TableSchema.of(tables.keySet(), tables::get));
    }

    @Override
    public SourceConvention convention() {
        return convention;
    }

    @Override
    public SourceDescription describe() {
        return new SourceDescription(kind.title(), convention.profile());
    }

    @Override
    public void close() {}
}
