package dev.mullion.dialects.h2;

import dev.mullion.dialects.capability.Fault;
import dev.mullion.dialects.capability.NativeColumn;
import dev.mullion.dialects.capability.ReadOptions;
import dev.mullion.dialects.capability.Refusal;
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
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.type.RelDataType;

/** How the columns of an H2 database are read. */
final class H2Columns {
    private static final int MICROSECOND_DIGITS = 6;

    private static final String NUMBER = "'\\A[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d{1,3})?\\z'";

    private H2Columns() {}

    static StoredColumn read(NativeColumn column, ReadOptions options) {
        StoredColumn natural = natural(column, options);
        return options.declared()
                .filter(declared -> !declared.equals(natural.column().type()))
                .map(declared -> declared(natural, declared, options))
                .orElse(natural);
    }

    static Optional<String> narrow(Sql.Stored stored, Form comparison, List<Sql> others) {
        NativeColumn column = stored.column().origin();
        Kind kind = Kind.of(stored.column().column().type());
        // H2's IN does not ignore a CHAR's padding as its = does.
        boolean padded = comparison == Form.IN && column.typeName().equalsIgnoreCase("CHARACTER");
        boolean own = kind == Kind.UUID
                ? column.typeName().equals("UUID")
                        && others.stream().allMatch(other -> other.constant().isPresent())
                : kind == Kind.TEXT && isCharacter(column);
        if (own && IndexConditions.isEquality(comparison) && !padded) {
            // What is equal by code point is equal under any collation.
            return Optional.of(IndexConditions.compare(stored.reference(), comparison, Each.map(others, Sql::text)));
        }
        boolean recomputed = kind == Kind.INSTANT || (kind == Kind.TIMESTAMP && column.scale() > MICROSECOND_DIGITS);
        if (!recomputed || !column.typeName().equalsIgnoreCase(Types.name(Types.of(kind)))) {
            return Optional.empty();
        }
        return IndexConditions.ranges(stored.reference(), comparison, others, value -> {
            String literal = H2.time(value, kind);
            return Optional.of(new IndexConditions.Bounds(literal, "DATEADD(MICROSECOND, 1, " + literal + ")"));
        });
    }

    private static boolean isCharacter(NativeColumn column) {
        return column.typeName().matches("(?i)CHARACTER|CHARACTER VARYING|VARCHAR_IGNORECASE");
    }

    private static StoredColumn natural(NativeColumn column, ReadOptions options) {
        String name = column.typeName().toUpperCase(Locale.ROOT);
        return switch (name) {
            case "BOOLEAN", "INTEGER", "BIGINT", "REAL", "DATE" ->
                StoredColumn.of(column, Types.of(Kind.valueOf(name)));
            case "TINYINT", "SMALLINT" -> converted(column, Types.INTEGER).comparedAs(UnaryOperator.identity());
            case "DOUBLE PRECISION" -> StoredColumn.of(column, Types.DOUBLE);
            case "FLOAT" -> StoredColumn.of(column, column.precision() <= 24 ? Types.REAL : Types.DOUBLE);
            case "NUMERIC", "DECIMAL" ->
                Math.max(column.precision(), column.scale()) <= Types.MAX_PRECISION
                        ? StoredColumn.of(column, Types.decimal(column.precision(), column.scale()))
                        : wide(column, Math.min(column.scale(), options.scale().decimals()), options);
            case "DECFLOAT" -> wide(column, options.scale().decimals(), options);
            case "CHARACTER VARYING", "VARCHAR_IGNORECASE" -> StoredColumn.of(column, Types.TEXT);
            case "CHARACTER" ->
                StoredColumn.of(column, Types.TEXT)
                        .readAs(value -> "TRIM(TRAILING ' ' FROM " + H2.castTo(value, Types.TEXT) + ")");
            case "BINARY VARYING" -> StoredColumn.of(column, Types.BINARY);
            case "BINARY", "BINARY LARGE OBJECT", "JAVA_OBJECT" -> converted(column, Types.BINARY);
            case "TIME" -> StoredColumn.of(column, Types.TIME).readAs(value -> cut(column, value));
            case "TIMESTAMP" -> StoredColumn.of(column, Types.TIMESTAMP).readAs(value -> cut(column, value));
            // H2 hashes one instant in two zones as two values, and loses mere parentheses when it parses a derived
            // table again.
            case "TIMESTAMP WITH TIME ZONE" ->
                StoredColumn.of(column, Types.INSTANT)
                        .readAs(value ->
                                cut(column, "CAST(" + value + " AT TIME ZONE 'UTC' AS TIMESTAMP(9) WITH TIME ZONE)"));
            case "JSON" -> converted(column, Types.JSON);
            case "UUID" -> converted(column, Types.UUID);
            case "CHARACTER LARGE OBJECT" -> converted(column, Types.TEXT);
            default -> composed(column);
        };
    }

    private static StoredColumn composed(NativeColumn column) {
        RelDataType type =
                column.typeName().startsWith("INTERVAL") && !column.typeName().endsWith("ARRAY")
                        ? Types.INTERVAL
                        : TypeNames.parse(column.typeName()).orElse(Types.OTHER);
        if (Kind.of(type) == Kind.ENUM || Kind.of(type) == Kind.INTERVAL) {
            return converted(column, type);
        }
        // Only these have JSON of their own.
        boolean json = Kind.of(type) == Kind.ARRAY
                && (Types.isNumber(Types.element(type))
                        || Set.of(Types.TEXT, Types.BOOLEAN, Types.UUID, Types.DATE)
                                .contains(Types.element(type)));
        return json
                ? StoredColumn.of(column, type).readAs(value -> H2.castTo("CAST(" + value + " AS JSON)", type))
                : converted(column, Types.OTHER);
    }

    private static StoredColumn converted(NativeColumn column, RelDataType type) {
        return StoredColumn.of(column, type).readAs(value -> H2.castTo(value, type));
    }

    /** A cast would round the nanoseconds. */
    private static String cut(NativeColumn column, String value) {
        return column.scale() > MICROSECOND_DIGITS ? "DATE_TRUNC(MICROSECOND, " + value + ")" : value;
    }

    private static StoredColumn wide(NativeColumn column, int scale, ReadOptions options) {
        RelDataType type = Types.decimal(Types.MAX_PRECISION, scale);
        if (options.scale().rounds()) {
            return checked(
                            column,
                            type,
                            options,
                            value -> "CASE WHEN " + fits(value, type) + " THEN " + H2.castTo(value, type) + " END")
                    .noting(CheckedReads.roundingNote(type));
        }
        String kept = options.scale().origin() == ReadOptions.Origin.LEARNED_LOOSE
                ? " OR ABS(%1$s) >= " + CheckedReads.trusted(type)
                : "";
        UnaryOperator<String> read = value -> "CASE WHEN " + fits(value, type) + " THEN CASE WHEN "
                + ("%1$s = %2$s" + kept).formatted(value, H2.castTo(value, type)) + " THEN " + H2.castTo(value, type)
                + " END END";
        UnaryOperator<String> fails = value ->
                options.misfitAsNull() ? fits(value, Types.decimal(Types.MAX_PRECISION, 0)) : value + " IS NOT NULL";
        return StoredColumn.of(column, type)
                .readAs(value -> orMisfit(column, type, read.apply(value), value, fails.apply(value)))
                .mayBeNull()
                .guessing();
    }

    /** H2 has no TRY_CAST, so only what can be checked beforehand can be declared. */
    private static StoredColumn declared(StoredColumn natural, RelDataType type, ReadOptions options) {
        NativeColumn column = natural.origin();
        Kind from = Kind.of(natural.column().type());
        Kind to = Kind.of(type);
        UnaryOperator<String> source = from == Kind.DECIMAL ? UnaryOperator.identity() : natural.read();
        if (to.isExactNumber() && (from.isNumber() || from == Kind.TEXT)) {
            return checked(column, type, options, reference -> {
                String value = source.apply(reference);
                String number = H2.castTo(value, Types.TEXT);
                String exact = "CAST(" + value + " AS DECFLOAT)";
                String converted = "CASE WHEN " + fits(exact, type) + " THEN " + H2.castTo(exact, type) + " END";
                return "CASE WHEN REGEXP_LIKE(" + number + ", " + NUMBER + ") THEN " + converted + " END";
            });
        }
        if (NarrowRanges.relabels(type, natural.column().type())
                || (from == Kind.TEXT && (to == Kind.INET || to == Kind.INTERVAL))) {
            return natural.typed(type);
        }
        boolean safe = from == to
                || (to == Kind.TEXT && (from.isExactNumber() || from == Kind.DATE))
                || (to == Kind.DOUBLE && from.isNumber())
                || (to == Kind.TIMESTAMP && (from == Kind.DATE || from == Kind.INSTANT))
                || (to == Kind.INSTANT && from == Kind.TIMESTAMP);
        Refusal.when(
                !safe,
                "H2 cannot check that it holds " + Types.name(type)
                        + "; define the table by sql, with a CAST, in place of declaring the type");
        return StoredColumn.of(column, type).readAs(reference -> H2.castTo(source.apply(reference), type));
    }

    private static String fits(String value, RelDataType type) {
        Kind kind = Kind.of(type);
        if (kind.isInteger()) {
            long most = kind == Kind.INTEGER ? Integer.MAX_VALUE : Long.MAX_VALUE;
            return value + " BETWEEN " + (-most - 1) + " AND " + most + " AND " + value + " = FLOOR(" + value + ")";
        }
        BigDecimal half = BigDecimal.valueOf(5, type.getScale() + 1);
        String limit =
                BigDecimal.TEN.pow(Types.wholeDigits(type)).subtract(half).toPlainString();
        return value + " > -" + limit + " AND " + value + " < " + limit;
    }

    /** A column read by a conversion that gives NULL for a misfit. */
    private static StoredColumn checked(
            NativeColumn column, RelDataType type, ReadOptions options, UnaryOperator<String> conversion) {
        StoredColumn lenient = StoredColumn.of(column, type).readAs(conversion);
        if (options.misfitAsNull()) {
            return lenient.mayBeNull();
        }
        return lenient.readAs(value -> orMisfit(column, type, conversion.apply(value), value, value + " IS NOT NULL"));
    }

    private static String orMisfit(
            NativeColumn column, RelDataType type, String converted, String value, String fails) {
        String before = H2.text("column " + column.name() + " of " + column.table() + " holds '");
        String after = H2.text("', which is not " + Types.name(type));
        return "COALESCE(" + converted + ", CASE WHEN " + fails + " THEN "
                + H2.signal(Fault.MISFIT, before + " || LEFT(" + H2.castTo(value, Types.TEXT) + ", 80) || " + after)
                + " END)";
    }
}
