package dev.mullion.engine.admin.dictionary;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableSet;
import com.google.common.io.Resources;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.value.TextValues;
import dev.mullion.plan.Column;
import dev.mullion.plan.Scan;
import dev.mullion.plan.SourceTable;
import dev.mullion.plan.type.CatalogType;
import dev.mullion.plan.type.Types;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;

/**
 * A table of {@code tables.txt}, as yet without rows.
 *
 * @param oid empty unless tools know it by heart
 * @param constants by column, the value of every row whose contents give none
 */
record DictionaryTable(String schema, String name, OptionalInt oid, List<Column> columns, Map<String, Object> constants)
        implements SourceTable {
    static final String PG_CATALOG = "pg_catalog";
    static final String INFORMATION_SCHEMA = "information_schema";
    static final Set<String> SCHEMAS = ImmutableSet.of(PG_CATALOG, INFORMATION_SCHEMA);

    private static final Pattern TABLE = Pattern.compile("(?m)^(\\w+)\\.(\\w+)(?: (\\d+))?((?:\\n .*)+)");
    private static final Pattern COLUMN = Pattern.compile("(\\w+)(?::(\\w+)(\\[])?)?(?:=(\\S*))?");
    private static final Map<String, RelDataType> TYPES = Map.of(
            "text",
            Types.TEXT,
            "oid",
            CatalogType.OID,
            "int",
            Types.INTEGER,
            "bigint",
            Types.BIGINT,
            "real",
            Types.REAL,
            "bool",
            Types.BOOLEAN,
            "char",
            CatalogType.CODE,
            "vector",
            CatalogType.VECTOR,
            "regproc",
            CatalogType.REGPROC,
            "instant",
            Types.INSTANT);
    private static final Supplier<Map<String, Map<String, DictionaryTable>>> ALL =
            Suppliers.memoize(DictionaryTable::readAll);

    /** A schema's tables by name. */
    static Map<String, DictionaryTable> in(String schema) {
        return ALL.get().getOrDefault(schema, Map.of());
    }

    static boolean isReadBy(RelNode node) {
        return node instanceof Scan scan && scan.table() instanceof DictionaryTable;
    }

    @Override
    public String source() {
        return Catalog.DICTIONARY;
    }

    boolean isListed() {
        return !name.startsWith("mullion_");
    }

    private static Map<String, Map<String, DictionaryTable>> readAll() {
        try {
            return TABLE.matcher(Resources.toString(
                            Resources.getResource(DictionaryTable.class, "tables.txt"), StandardCharsets.UTF_8))
                    .results()
                    .map(DictionaryTable::read)
                    .collect(Collectors.groupingBy(
                            DictionaryTable::schema, Collectors.toMap(DictionaryTable::name, table -> table)));
        } catch (IOException missing) {
            throw new UncheckedIOException(missing);
        }
    }

    private static DictionaryTable read(MatchResult table) {
        List<Column> columns = new ArrayList<>();
        Map<String, Object> constants = new HashMap<>();
        COLUMN.matcher(table.group(4)).results().forEach(column -> {
            RelDataType element =
                    Objects.requireNonNull(TYPES.get(Objects.requireNonNullElse(column.group(2), "text")));
            RelDataType type = column.group(3) == null ? element : Types.array(element);
            columns.add(new Column(column.group(1), type, true));
            if (column.group(4) != null) {
                constants.put(column.group(1), TextValues.parse(column.group(4), type, ZoneOffset.UTC));
            }
        });
        return new DictionaryTable(
                table.group(1),
                table.group(2),
                table.group(3) == null ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(table.group(3))),
                List.copyOf(columns),
                Map.copyOf(constants));
    }
}
