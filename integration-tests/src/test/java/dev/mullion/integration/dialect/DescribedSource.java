package dev.mullion.integration.dialect;

import dev.mullion.dialects.capability.Dialect;
import dev.mullion.dialects.capability.NativeColumn;
import dev.mullion.dialects.capability.Profile;
import dev.mullion.dialects.capability.ReadOptions;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.dialects.capability.SqlTable;
import dev.mullion.dialects.capability.StoredColumn;
import dev.mullion.dialects.capability.Version;
import dev.mullion.dialects.write.SqlWriter;
import dev.mullion.dialects.write.WrittenQuery;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.language.bind.BindContext;
import dev.mullion.engine.language.bind.Binder;
import dev.mullion.engine.language.parse.Script;
import dev.mullion.engine.language.parse.Statement;
import dev.mullion.engine.source.Inquiry;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.SourceConvention;
import dev.mullion.engine.source.SourceDescription;
import dev.mullion.engine.source.SourceSchema;
import dev.mullion.engine.source.TableSchema;
import dev.mullion.engine.value.DecimalScales;
import java.sql.Types;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import org.apache.calcite.rel.RelNode;

/** A source that is only the description of one table, {@code db.t}, so that a query can be planned with no server. */
record DescribedSource(Dialect dialect, SqlTable table) implements Source {
    /** Columns are given as "name type", with a precision and scale or NOT NULL after it, and then a [collation], between commas. */
    static DescribedSource of(Dialect dialect, String columns) {
        ReadOptions options = new ReadOptions(Version.LATEST, ReadOptions.Scale.USUAL, false, Optional.empty());
        List<StoredColumn> stored = Pattern.compile(
                        "(\\w+) (\\w+)(?:\\((\\d+)(?:,(\\d+))?\\))?( NOT NULL)?(?: \\[(.+?)])?")
                .matcher(columns)
                .results()
                .map(found -> {
                    int first = Integer.parseInt(Objects.requireNonNullElse(found.group(3), "0"));
                    int scale = found.group(4) == null ? first : Integer.parseInt(found.group(4));
                    return new NativeColumn(
                            "db.t",
                            found.group(1),
                            found.group(1).startsWith("DISTINCT") ? Types.DISTINCT : Types.OTHER,
                            found.group(2),
                            first,
                            scale,
                            found.group(5) == null,
                            Objects.requireNonNullElse(found.group(6), ""));
                })
                .map(column -> dialect.column(column, options))
                .toList();
        return new DescribedSource(
                dialect, new SqlTable("db", "PUBLIC", "T", stored, OptionalLong.empty(), Map.of(), ""));
    }

    /** The query as the dialect writes it; throws {@link Refusal} if some of it would stay in the engine. */
    WrittenQuery write(String query) {
        return write(query, Version.LATEST);
    }

    WrittenQuery write(String query, Version version) {
        BindContext context = new BindContext(
                new Catalog(List.of(this)),
                List.of(),
                Optional.of(List.of()),
                ZoneId.of("UTC"),
                Instant.EPOCH,
                false,
                DecimalScales.UNTRIED);
        RelNode plan = Binder.bind((Statement.Query) Script.parse(query).get(0), context, Optional.empty())
                .plan();
        return new SqlWriter(dialect, new Profile(dialect, version, Optional.empty(), false, Map.of())).write(plan);
    }

    @Override
    public String name() {
        return table.source();
    }

    @Override
    public SourceSchema schema(Inquiry inquiry) {
        return SourceSchema.of(name(), table.schema(), () -> TableSchema.of(List.of(table.name()), _name -> table));
    }

    @Override
    public SourceConvention convention() {
        throw new UnsupportedOperationException("there is no server");
    }

    @Override
    public SourceDescription describe() {
        throw new UnsupportedOperationException("there is no server");
    }

    @Override
    public void close() {}
}
