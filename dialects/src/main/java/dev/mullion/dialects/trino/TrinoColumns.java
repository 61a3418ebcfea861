package dev.mullion.dialects.trino;

import dev.mullion.dialects.capability.NativeColumn;
import dev.mullion.dialects.capability.StoredColumn;
import dev.mullion.plan.type.NestedNames;
import dev.mullion.plan.type.Types;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;

/** How a Trino column is typed and read. */
final class TrinoColumns {
    private static final Pattern SIZED =
            Pattern.compile("([a-z0-9]+)(?:\\((\\d+)(?:, ?(\\d+))?\\))?( with time zone)?");

    /** Inside an array, a map or a row, the types that have a cast to text and none to JSON. */
    private static final Pattern NOT_JSON = Pattern.compile("(?<=[( ])(?:time(?:\\(\\d+\\))?(?: with time zone)?"
            + "|timestamp(?:\\(\\d+\\))? with time zone|char\\(\\d+\\)|uuid|ipaddress|interval \\w+ to \\w+)(?=[,)])");

    private static final int TIME_DIGITS = 6;
    private static final UnaryOperator<String> BARE = UnaryOperator.identity();

    private TrinoColumns() {}

    static StoredColumn read(NativeColumn origin) {
        String name = origin.typeName();
        if (name.matches("(?s)(array|map|row)\\(.*")) {
            return nested(origin);
        }
        Matcher type = SIZED.matcher(name);
        if (name.startsWith("interval")) {
            // The sign before the days is that of the hours too.
            return StoredColumn.of(origin, Types.INTERVAL)
                    .readAs(stored ->
                            "regexp_replace(" + cast(stored, "varchar") + ", '^(-?)(\\d+) ', '$1$2 days $1')");
        }
        if (!type.matches()) {
            return text(origin);
        }
        int size = type.group(2) == null ? -1 : Integer.parseInt(type.group(2));
        boolean zoned = type.group(4) != null;
        return switch (type.group(1)) {
            case "boolean" -> StoredColumn.of(origin, Types.BOOLEAN);
            // Two of these would be added in 8 or 16 bits.
            case "tinyint", "smallint" ->
                StoredColumn.of(origin, Types.INTEGER)
                        .readAs(stored -> cast(stored, "integer"))
                        .comparedAs(BARE);
            case "integer" -> StoredColumn.of(origin, Types.INTEGER);
            case "bigint" -> StoredColumn.of(origin, Types.BIGINT);
            case "decimal" -> StoredColumn.of(origin, Types.decimal(size, Integer.parseInt(type.group(3))));
            case "real" -> StoredColumn.of(origin, Types.REAL);
            case "double" -> StoredColumn.of(origin, Types.DOUBLE);
            case "varchar" -> StoredColumn.of(origin, Types.TEXT);
            case "char" ->
                StoredColumn.of(origin, Types.TEXT).readAs(stored -> "rtrim(" + cast(stored, "varchar") + ", ' ')");
            case "varbinary" -> StoredColumn.of(origin, Types.BINARY);
            case "json" -> StoredColumn.of(origin, Types.JSON).readAs(stored -> "json_format(" + stored + ")");
            case "date" -> StoredColumn.of(origin, Types.DATE);
            case "time" -> zoned ? text(origin) : timed(origin, Types.TIME, size, "time(6)", BARE);
            case "timestamp" ->
                zoned
                        ? timed(
                                origin,
                                Types.INSTANT,
                                size,
                                "timestamp(6) with time zone",
                                stored -> "at_timezone(" + stored + ", 'UTC')")
                        : timed(origin, Types.TIMESTAMP, size, "timestamp(6)", BARE);
            case "uuid" -> text(origin).typed(Types.UUID);
            case "ipaddress" -> text(origin).typed(Types.INET);
            default -> text(origin);
        };
    }

    /** A cast would round the finer digits, so they are cut from the text. A coarser column is compared as it is. */
    private static StoredColumn timed(
            NativeColumn origin, RelDataType type, int digits, String name, UnaryOperator<String> inUtc) {
        StoredColumn column = StoredColumn.of(origin, type);
        if (digits > TIME_DIGITS) {
            return column.readAs(stored -> cast(
                    "regexp_replace(" + cast(inUtc.apply(stored), "varchar") + ", '(\\.\\d{6})\\d+', '$1')", name));
        }
        return column.readAs(stored -> digits == TIME_DIGITS ? inUtc.apply(stored) : cast(inUtc.apply(stored), name))
                .comparedAs(BARE);
    }

    private static StoredColumn nested(NativeColumn origin) {
        if (origin.typeName().matches("(?s).*[( ]varbinary[,)].*")) {
            return text(origin).noting("Trino has no text for bytes inside a nested value, so it can only be selected");
        }
        String plain = NOT_JSON.matcher(origin.typeName()).replaceAll("varchar");
        RelDataType type = new NestedNames(part -> Optional.of(part(origin, part)))
                .parse(origin.typeName())
                .orElse(Types.JSON);
        return StoredColumn.of(origin, type)
                .readAs(stored -> "json_format("
                        + cast(plain.equals(origin.typeName()) ? stored : cast(stored, plain), "json") + ")");
    }

    /** A part's type, where we read the JSON of its value as that. A row with no names is a JSON array. */
    private static RelDataType part(NativeColumn of, String name) {
        if (name.startsWith("row(")) {
            return Types.JSON;
        }
        return name.matches("(?s)char.*|interval.*|.*with time zone")
                ? Types.OTHER
                : read(new NativeColumn(of.table(), of.name(), of.jdbcType(), name, 0, 0, true, ""))
                        .column()
                        .type();
    }

    /** The driver has a text for every type, even one with no cast to it. */
    private static StoredColumn text(NativeColumn origin) {
        return StoredColumn.of(origin, Types.OTHER)
                .readAs(stored -> cast(stored, "varchar"))
                .fetchedAs(BARE);
    }

    private static String cast(String value, String type) {
        return "CAST(" + value + " AS " + type + ")";
    }
}
