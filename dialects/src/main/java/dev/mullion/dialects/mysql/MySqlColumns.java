package dev.mullion.dialects.mysql;

import dev.mullion.dialects.capability.Fault;
import dev.mullion.dialects.capability.NativeColumn;
import dev.mullion.dialects.capability.ReadOptions;
import dev.mullion.dialects.capability.Sql;
import dev.mullion.dialects.capability.StoredColumn;
import dev.mullion.dialects.standard.CheckedReads;
import dev.mullion.dialects.standard.IndexConditions;
import dev.mullion.dialects.standard.NarrowRanges;
import dev.mullion.plan.Each;
import dev.mullion.plan.Form;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.TypeNames;
import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;

/** How a MySQL or MariaDB column is typed and read. */
final class MySqlColumns {
    private static final Set<String> TEXTS = Set.of("CHAR", "VARCHAR", "TINYTEXT", "TEXT", "MEDIUMTEXT", "LONGTEXT");
    private static final Map<String, Kind> MOMENTS =
            Map.of("DATE", Kind.DATE, "DATETIME", Kind.TIMESTAMP, "TIMESTAMP", Kind.INSTANT);
    private static final Pattern UUID = Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");
    private static final UnaryOperator<String> BARE = UnaryOperator.identity();
    private static final Pattern ESCAPE = Pattern.compile("\\\\(.)");
    private static final Map<String, String> ESCAPED = Map.of("n", "\n", "r", "\r", "0", "\0");
    private static final RelDataType UNSIGNED_BIGINT = Types.decimal(20, 0);

    private final MySql dialect;
    private final MySql.Flavor flavor;
    private final NativeColumn origin;
    private final ReadOptions options;
    private final CheckedReads checks;

    MySqlColumns(MySql dialect, MySql.Flavor flavor, NativeColumn origin, ReadOptions options) {
        this.dialect = dialect;
        this.flavor = flavor;
        this.origin = origin;
        this.options = options;
        this.checks = new CheckedReads(origin, options, this::raise);
    }

    StoredColumn read() {
        StoredColumn natural = natural();
        RelDataType from = natural.column().type();
        RelDataType to = options.declared().orElse(from);
        if (options.declared().isPresent() && Kind.of(from).isExactNumber()) {
            if (Kind.of(to).isExactNumber()) {
                return rounded(to);
            }
            if (Kind.of(to) == Kind.BOOLEAN) {
                return checks.checked(to, stored -> stored + " IN (0, 1)", stored -> "(" + stored + " = 1)");
            }
        }
        if (Kind.of(from) == Kind.TIME && Kind.of(to) == Kind.INTERVAL) {
            return plain(to).readAs(this::exactText);
        }
        if (Kind.of(to) == Kind.UUID && (Kind.of(from) == Kind.TEXT || Kind.of(from) == Kind.BINARY)) {
            return uuids(Kind.of(from) == Kind.BINARY);
        }
        StoredColumn declared = NarrowRanges.declared(dialect, natural, options);
        return natural.column().nullable() ? declared.mayBeNull() : declared;
    }

    /** The column's own comparison, which is looser than ours and can use its index. */
    static Optional<String> narrow(Sql.Stored column, Form comparison, List<Sql> others) {
        NativeColumn own = column.column().origin();
        Kind kind = Kind.of(column.column().column().type());
        if (CheckedReads.comparesBare(column) || comparison == Form.NOT_EQUALS) {
            return Optional.empty();
        }
        if (typeOf(own).equals("DECIMAL") && kind.isExactNumber()) {
            return CheckedReads.narrowRounded(column, comparison, others);
        }
        boolean moment = MOMENTS.get(typeOf(own)) == kind;
        boolean text = IndexConditions.isEquality(comparison)
                && (TEXTS.contains(typeOf(own))
                        ? kind == Kind.TEXT
                        : typeOf(own).equals("UUID") || typeOf(own).equals("ENUM"));
        if (kind == Kind.UUID
                && typeOf(own).equals("BINARY")
                && IndexConditions.isEquality(comparison)
                && others.stream().allMatch(other -> other.constant().isPresent())) {
            return Optional.of(IndexConditions.compare(
                    column.reference(),
                    comparison,
                    Each.map(
                            others,
                            other -> "X'"
                                    + other.constant().orElseThrow().toString().replace("-", "") + "'")));
        }
        if (!moment && !text) {
            return Optional.empty();
        }
        List<String> natives =
                others.stream().flatMap(other -> asNative(own, other).stream()).toList();
        return natives.size() == others.size()
                ? Optional.of(IndexConditions.compare(column.reference(), comparison, natives))
                : Optional.empty();
    }

    /** The zero date is below all others, which is where MySQL puts the NULL that it reads as. */
    static boolean sortsBare(Sql.Stored column) {
        String reference = column.reference();
        return !column.column().origin().nullable()
                && column.column().compared().apply(reference).equals(zeroAsNull(reference));
    }

    /** Comparing across collations, or with a character that the column's set lacks, is an error. */
    private static Optional<String> asNative(NativeColumn own, Sql other) {
        if (other.origin() instanceof Sql.Stored stored) {
            NativeColumn theirs = stored.column().origin();
            boolean alike = TEXTS.contains(typeOf(own))
                    ? TEXTS.contains(typeOf(theirs))
                            && !own.collation().isEmpty()
                            && own.collation().equals(theirs.collation())
                    : typeOf(own).equals(typeOf(theirs)) && !typeOf(own).equals("ENUM");
            return alike ? Optional.of(stored.reference()) : Optional.empty();
        }
        return other.constant()
                .filter(value -> !(value instanceof String text) || canHold(own, text))
                .map(value -> value instanceof String text ? MySql.string(text) : other.text());
    }

    private static boolean canHold(NativeColumn column, String text) {
        if (typeOf(column).equals("UUID")) {
            return UUID.matcher(text).matches();
        }
        int most = column.collation().startsWith("utf8") ? Character.MAX_VALUE : 0x7F;
        return column.collation().startsWith("utf8mb4") || text.codePoints().allMatch(point -> point <= most);
    }

    private StoredColumn natural() {
        boolean unsigned = origin.typeName().toUpperCase(Locale.ROOT).contains("UNSIGNED");
        return switch (typeOf(origin)) {
            case "TINYINT", "SMALLINT", "MEDIUMINT", "BOOLEAN" ->
                integer(origin.typeName().matches("(?i)tinyint\\(1\\).*") ? Types.FLAG : Types.INTEGER, unsigned);
            case "INT", "INTEGER" -> integer(unsigned ? Types.BIGINT : Types.INTEGER, unsigned);
            case "BIGINT" -> integer(unsigned ? UNSIGNED_BIGINT : Types.BIGINT, unsigned);
            // Beside a YEAR, the number 24 would mean 2024.
            case "YEAR" -> summed(Types.INTEGER);
            case "BIT" ->
                summed(
                        origin.precision() == 1
                                ? Types.BOOLEAN
                                : origin.precision() < Long.SIZE ? Types.BIGINT : UNSIGNED_BIGINT);
            case "DECIMAL" -> decimal();
            // A FLOAT is sent with six digits, and a DOUBLE(m, d) rounds what is computed from it.
            case "FLOAT" -> plain(Types.REAL).readAs(MySqlColumns::asDouble);
            case "DOUBLE" ->
                plain(Types.DOUBLE)
                        .readAs(MySqlColumns::asDouble)
                        .fetchedAs(BARE)
                        .comparedAs(hasFixedDecimals() ? MySqlColumns::asDouble : BARE);
            case "DATE" -> moment(Types.DATE);
            case "DATETIME" -> moment(Types.TIMESTAMP);
            case "TIMESTAMP" ->
                plain(Types.INSTANT)
                        .readAs(MySqlColumns::zeroAsNull)
                        .fetchedAs(BARE)
                        .mayBeNull();
            case "TIME" ->
                checks.checked(
                        Types.TIME, stored -> stored + " BETWEEN TIME '00:00:00' AND TIME '23:59:59.999999'", BARE);
            case "BINARY", "VARBINARY", "TINYBLOB", "BLOB", "MEDIUMBLOB", "LONGBLOB", "VECTOR" -> plain(Types.BINARY);
            case "JSON" -> text(Types.JSON);
            case "GEOMETRY",
                    "POINT",
                    "LINESTRING",
                    "POLYGON",
                    "MULTIPOINT",
                    "MULTILINESTRING",
                    "MULTIPOLYGON",
                    "GEOMCOLLECTION",
                    "GEOMETRYCOLLECTION" -> plain(Types.OTHER).readAs(stored -> exactText("ST_AsText(" + stored + ")"));
            case "ENUM" -> text(labels());
            case "UUID" -> text(Types.UUID);
            case "INET4", "INET6" -> text(Types.INET);
            default -> text(TEXTS.contains(typeOf(origin)) ? Types.TEXT : Types.OTHER);
        };
    }

    /** From 16 bytes, or from 32 digits with or without hyphens. */
    private StoredColumn uuids(boolean bytes) {
        UnaryOperator<String> digits =
                stored -> exactText(bytes ? "HEX(" + stored + ")" : "REPLACE(" + stored + ", '-', '')");
        StoredColumn column = checks.checked(
                Types.UUID,
                stored -> "LOWER(" + digits.apply(stored) + ") REGEXP '^[0-9a-f]{32}$'",
                stored -> "INSERT(INSERT(INSERT(INSERT(LOWER(" + digits.apply(stored)
                        + "), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-')");
        return column.readAs(column.read());
    }

    /** The catalog escapes a label as a constant is. */
    private RelDataType labels() {
        return TypeNames.parse(origin.typeName())
                .map(Types::names)
                .map(labels -> Types.enumeration(Each.map(
                        labels,
                        label -> ESCAPE.matcher(label)
                                .replaceAll(found -> Matcher.quoteReplacement(
                                        ESCAPED.getOrDefault(found.group(1), found.group(1)))))))
                .orElse(Types.OTHER);
    }

    /** The catalog gives a plain DOUBLE 22 digits and no scale. */
    private boolean hasFixedDecimals() {
        return origin.scale() != 0 || origin.precision() != 22;
    }

    private StoredColumn plain(RelDataType type) {
        return StoredColumn.of(origin, type);
    }

    /** Arithmetic on an unsigned operand is unsigned, and fails below zero. */
    private StoredColumn integer(RelDataType type, boolean unsigned) {
        return unsigned
                ? plain(type)
                        .readAs(stored -> cast(stored, type))
                        .comparedAs(BARE)
                        .fetchedAs(BARE)
                : plain(type);
    }

    private StoredColumn summed(RelDataType type) {
        return plain(type).readAs(stored -> cast(stored + " + 0", type));
    }

    private StoredColumn decimal() {
        RelDataType type = checks.decimalType(origin.precision(), origin.scale());
        if (type.getPrecision() == origin.precision()) {
            return plain(type);
        }
        return options.scale().rounds()
                ? rounded(type).noting(CheckedReads.roundingNote(type))
                : checks.guessed(type, stored -> "", number -> cast(number, type));
    }

    private StoredColumn rounded(RelDataType type) {
        return checks.rounded(
                type,
                stored -> typeOf(origin).equals("DECIMAL") ? stored : cast(stored + " + 0", Types.decimal(20, 0)),
                number -> cast(number, type));
    }

    /** The zero date is NULL, and one with only its month or day zero is a misfit. */
    private StoredColumn moment(RelDataType type) {
        StoredColumn column = plain(type)
                .readAs(stored -> "CASE WHEN MONTH(" + stored + ") * DAY(" + stored + ") > 0 THEN " + stored + " WHEN "
                        + stored + " <> 0 THEN " + checks.misfit(stored, type) + " END")
                .fetchedAs(BARE)
                .mayBeNull();
        return options.misfitAsNull() ? column : column.comparedAs(MySqlColumns::zeroAsNull);
    }

    private StoredColumn text(RelDataType type) {
        if (TEXTS.contains(typeOf(origin)) && origin.collation().equals(flavor.collation(options.version()))) {
            return plain(type);
        }
        StoredColumn column = plain(type).readAs(this::exactText);
        return origin.collation().isEmpty() ? column : column.fetchedAs(BARE);
    }

    private String exactText(String value) {
        return "(CONVERT(" + value + " USING utf8mb4) COLLATE " + flavor.collation(options.version()) + ")";
    }

    private String raise(String before, String reference, String after, RelDataType type) {
        return cast(
                flavor == MySql.Flavor.MYSQL && options.version().isAtLeast(8, 0)
                        ? MySqlErrors.raiseWithValue(before, reference, after)
                        : MySqlErrors.failIf(
                                reference + " IS NOT NULL",
                                Fault.MISFIT,
                                before.substring(CheckedReads.MARK.length()) + "a value" + after),
                type);
    }

    private String cast(String value, RelDataType type) {
        return "CAST(" + value + " AS " + dialect.typeName(type) + ")";
    }

    private static String asDouble(String stored) {
        return "(" + stored + " + 0E0)";
    }

    private static String zeroAsNull(String stored) {
        return "CASE WHEN " + stored + " <> 0 THEN " + stored + " END";
    }

    private static String typeOf(NativeColumn column) {
        return column.typeName().toUpperCase(Locale.ROOT).replaceFirst("[ (].*", "");
    }
}
