package dev.mullion.dialects.duckdb;

import static dev.mullion.dialects.duckdb.DuckDbText.cast;

import dev.mullion.dialects.capability.Feature;
import dev.mullion.dialects.capability.NativeColumn;
import dev.mullion.dialects.capability.ReadOptions;
import dev.mullion.dialects.capability.StoredColumn;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.NestedNames;
import dev.mullion.plan.type.TypeNames;
import dev.mullion.plan.type.Types;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;

/** How the columns of a DuckDB source are read. */
final class DuckDbColumns {
    /** What the collation query reports for a column that is known to have none. */
    static final String UNCOLLATED = "binary";

    private static final Pattern NESTED = Pattern.compile("(?s)(?:STRUCT|TUPLE|MAP|UNION|LIST|ARRAY)\\b.*|.*]");
    private static final Pattern DECIMAL = Pattern.compile("DECIMAL ?\\((\\d+), ?(\\d+)\\)");
    private static final RelDataType WIDEST_INTEGER = Types.decimal(Types.MAX_PRECISION, 0);

    private DuckDbColumns() {}

    static StoredColumn read(NativeColumn column, ReadOptions options) {
        StoredColumn natural = natural(column, options);
        RelDataType from = natural.column().type();
        return options.declared()
                .filter(declared -> !declared.equals(from))
                .map(declared -> checked(
                        column,
                        declared,
                        options,
                        reference -> declared(source(natural).apply(reference), sourceType(natural), declared)))
                .orElse(natural);
    }

    private static StoredColumn natural(NativeColumn column, ReadOptions options) {
        String name = column.typeName().toUpperCase(Locale.ROOT);
        if (NESTED.matcher(name).matches() || name.equals("VARIANT")) {
            RelDataType type = new NestedNames(part -> Optional.of(part(part, column, options)))
                    .parse(column.typeName())
                    .orElse(Types.JSON);
            return StoredColumn.of(column, type).readAs(value -> "CAST(CAST(" + value + " AS JSON) AS VARCHAR)");
        }
        if (name.startsWith("ENUM")) {
            return widened(column, TypeNames.parse(column.typeName()).orElse(Types.OTHER));
        }
        Matcher decimal = DECIMAL.matcher(name);
        if (decimal.matches()) {
            return StoredColumn.of(
                    column, Types.decimal(Integer.parseInt(decimal.group(1)), Integer.parseInt(decimal.group(2))));
        }
        return switch (name) {
            case "BOOLEAN", "INTEGER", "BIGINT", "DOUBLE", "DATE", "TIMESTAMP" ->
                StoredColumn.of(column, Types.of(Kind.valueOf(name)));
            case "DECIMAL" -> StoredColumn.of(column, Types.decimal(column.precision(), column.scale()));
            case "FLOAT" -> StoredColumn.of(column, Types.REAL);
            case "BLOB" -> StoredColumn.of(column, Types.BINARY);
            case "TIMESTAMP WITH TIME ZONE", "TIMESTAMPTZ" -> StoredColumn.of(column, Types.INSTANT);
            case "TINYINT", "SMALLINT", "UTINYINT", "USMALLINT" -> widened(column, Types.INTEGER);
            case "UINTEGER" -> widened(column, Types.BIGINT);
            case "UBIGINT" -> widened(column, Types.decimal(20, 0));
            case "HUGEINT", "UHUGEINT" ->
                checked(column, WIDEST_INTEGER, options, value -> "TRY_" + cast(value, WIDEST_INTEGER));
            case "BIGNUM", "VARINT" ->
                checked(
                        column,
                        WIDEST_INTEGER,
                        options,
                        value -> "TRY_" + cast(cast(value, Types.TEXT), WIDEST_INTEGER));
            case "TIME" -> checked(column, Types.TIME, options, value -> "NULLIF(" + value + ", TIME '24:00:00')");
            case "TIMESTAMP_S", "TIMESTAMP_MS" -> widened(column, Types.TIMESTAMP);
            case "TIMESTAMP_NS" -> cut(column, Types.TIMESTAMP);
            case "TIMESTAMPTZ_NS" -> cut(column, Types.INSTANT);
            case "TIME_NS" -> cut(column, Types.TIME);
            case "JSON", "UUID", "INTERVAL" -> widened(column, Types.of(Kind.valueOf(name)));
            case "VARCHAR" ->
                column.collation().equals(UNCOLLATED)
                        ? StoredColumn.of(column, Types.TEXT)
                        : StoredColumn.of(column, Types.TEXT).readAs(value -> "(" + value + " COLLATE \"binary\")");
            default -> widened(column, Types.OTHER);
        };
    }

    /** A row with no names is a JSON array. The JSON of bytes is neither they nor their hex. */
    private static RelDataType part(String name, NativeColumn of, ReadOptions options) {
        if (name.matches("(?s)(?:STRUCT|TUPLE|UNION)\\(.*|VARIANT")) {
            return Types.JSON;
        }
        return name.equals("BLOB")
                ? Types.OTHER
                : natural(new NativeColumn(of.table(), of.name(), of.jdbcType(), name, 0, 0, true, ""), options)
                        .column()
                        .type();
    }

    private static StoredColumn widened(NativeColumn column, RelDataType type) {
        return StoredColumn.of(column, type).readAs(value -> cast(value, type));
    }

    /** A direct cast rounds the nanoseconds; reading their text cuts them. */
    private static StoredColumn cut(NativeColumn column, RelDataType type) {
        return StoredColumn.of(column, type).readAs(value -> cast(cast(value, Types.TEXT), type));
    }

    /** A column read by a conversion that gives NULL for a misfit. */
    private static StoredColumn checked(
            NativeColumn column, RelDataType type, ReadOptions options, UnaryOperator<String> conversion) {
        StoredColumn lenient = StoredColumn.of(column, type).readAs(conversion);
        if (options.misfitAsNull()) {
            return lenient.mayBeNull();
        }
        return lenient.readAs(value ->
                "COALESCE(" + conversion.apply(value) + ", " + DuckDb.misfit(column, value, Types.name(type)) + ")");
    }

    /** An integer too wide for any decimal is converted from its text, which the declared type may well hold. */
    private static boolean isReadAsText(StoredColumn natural) {
        return natural.origin().typeName().matches("U?HUGEINT|BIGNUM|VARINT");
    }

    private static UnaryOperator<String> source(StoredColumn natural) {
        return isReadAsText(natural) ? value -> cast(value, Types.TEXT) : natural.read();
    }

    private static RelDataType sourceType(StoredColumn natural) {
        return isReadAsText(natural) ? Types.TEXT : natural.column().type();
    }

    private static String declared(String value, RelDataType source, RelDataType target) {
        Kind from = Kind.of(source);
        Kind to = Kind.of(target);
        if (to.isRich() && to != Kind.JSON) {
            RelDataType written = from.isNested() && to.isNested() ? Types.JSON : Types.TEXT;
            String text = from == Kind.BINARY && to == Kind.UUID
                    ? "hex(" + value + ")"
                    : DuckDbCasts.convert(value, source, Types.TEXT, true);
            return DuckDbCasts.convert(text, written, target, true);
        }
        if (Types.isJson(target)) {
            return from.isNested()
                    ? value
                    : from == Kind.TEXT
                            ? "CASE WHEN json_valid(" + value + ") THEN " + value + " END"
                            : "CAST(to_json(" + value + ") AS VARCHAR)";
        }
        if (from == to && to != Kind.DECIMAL) {
            return value;
        }
        if (from.isRich()) {
            return declared(value, Types.TEXT, target);
        }
        boolean direct = new Feature.OfCast(from, to, true).exists()
                || (from == Kind.INSTANT && (to == Kind.TIMESTAMP || to == Kind.DATE));
        String converted = direct && !(from.isNumber() && to == Kind.BOOLEAN)
                ? DuckDbCasts.convert(value, source, target, true)
                : DuckDbCasts.convert(DuckDbCasts.convert(value, source, Types.TEXT, true), Types.TEXT, target, true);
        // A CAST rounds a fraction, but a stored one is not an integer.
        return to.isInteger() && !from.isInteger()
                ? "CASE WHEN TRY_CAST(" + value + " AS DOUBLE) % 1 = 0 THEN " + converted + " END"
                : converted;
    }
}
