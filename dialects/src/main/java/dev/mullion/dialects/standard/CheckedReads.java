package dev.mullion.dialects.standard;

import dev.mullion.dialects.capability.NativeColumn;
import dev.mullion.dialects.capability.ReadOptions;
import dev.mullion.dialects.capability.Sql;
import dev.mullion.dialects.capability.StoredColumn;
import dev.mullion.plan.Digits;
import dev.mullion.plan.Form;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.type.RelDataType;

/**
 * Reads the columns that can hold values outside their type, for a database that can be made to raise an error.
 *
 * @param raise makes SQL of a type that fails with the words before, the value of and the words after a reference
 */
public record CheckedReads(NativeColumn origin, ReadOptions options, Raise raise) {
    /** What a misfit's words start with, by which its error is known again. */
    public static final String MARK = "misfit: ";

    /** Writes an expression that fails. */
    @FunctionalInterface
    public interface Raise {
        String write(String before, String reference, String after, RelDataType type);
    }

    /** What to put in the branch of a CASE that a misfit takes. */
    public String misfit(String reference, RelDataType type) {
        return options.misfitAsNull() ? "NULL" : failure(reference, type);
    }

    private String failure(String reference, RelDataType type) {
        String before = MARK + "column " + origin.name() + " of " + origin.table() + " holds ";
        return raise.write(before, reference, ", which is not " + Types.name(type), type);
    }

    /** A column whose values are ours where the test holds. The connector checks those that are only fetched. */
    public StoredColumn checked(RelDataType type, UnaryOperator<String> fits, UnaryOperator<String> value) {
        StoredColumn column = StoredColumn.of(origin, type)
                .readAs(stored -> "CASE WHEN " + fits.apply(stored) + " THEN " + value.apply(stored) + " WHEN " + stored
                        + " IS NOT NULL THEN " + misfit(stored, type) + " END")
                .fetchedAs(UnaryOperator.identity());
        return options.misfitAsNull() ? column.mayBeNull() : column;
    }

    /** The type of a decimal column of any width: its own if that has up to 38 digits, or else one of 38 at the chosen scale. */
    public RelDataType decimalType(int precision, int scale) {
        int whole = Math.max(0, precision - scale);
        int decimals = Math.max(0, scale);
        int chosen = options.scale().decimals();
        if (precision == 0) {
            return Types.decimal(Types.MAX_PRECISION, chosen);
        }
        boolean learned = options.scale().origin() == ReadOptions.Origin.LEARNED
                || options.scale().origin() == ReadOptions.Origin.LEARNED_LOOSE;
        int kept = Math.min(decimals, learned ? chosen : Math.max(chosen, Types.MAX_PRECISION - whole));
        return Types.decimal(whole + kept, kept);
    }

    /**
     * A column whose scale is a guess. A number that another scale would hold fails even where misfits read as NULL.
     *
     * @param quick a cheap test that most values which fit pass, with " WHEN ... THEN ..." around it; or nothing
     * @param cast turns a number that fits into the type
     */
    public StoredColumn guessed(RelDataType type, UnaryOperator<String> quick, UnaryOperator<String> cast) {
        boolean loose = options.scale().origin() == ReadOptions.Origin.LEARNED_LOOSE;
        UnaryOperator<String> read = stored -> {
            String rounded = "ROUND(" + stored + ", " + type.getScale() + ")";
            String whole = stored + " = " + rounded + (loose ? " OR ABS(" + stored + ") >= " + trusted(type) : "");
            return "CASE" + quick.apply(stored) + " WHEN (" + whole + ") AND " + inRange(rounded, type) + " THEN "
                    + cast.apply(rounded) + " WHEN "
                    + (options.misfitAsNull()
                            ? inRange(stored, Types.decimal(Types.MAX_PRECISION, 0))
                            : stored + " IS NOT NULL")
                    + " THEN " + failure(stored, type) + " END";
        };
        StoredColumn column = StoredColumn.of(origin, type)
                .readAs(read)
                .fetchedAs(loose ? read : UnaryOperator.identity())
                .guessing();
        return options.misfitAsNull()
                ? column.mayBeNull()
                : loose ? column : column.comparedAs(UnaryOperator.identity());
    }

    /** The least magnitude that keeps enough digits to be rounded to the type's scale without a word. */
    public static String trusted(RelDataType type) {
        return BigDecimal.ONE
                .movePointRight(Digits.TRUSTED - 1 - type.getScale())
                .toPlainString();
    }

    /**
     * An exact number as another exact type, rounded to its scale and checked against its range.
     *
     * @param number turns the reference into a decimal
     * @param cast turns a rounded number in range into the type
     */
    public StoredColumn rounded(RelDataType type, UnaryOperator<String> number, UnaryOperator<String> cast) {
        int scale = Types.scale(type);
        UnaryOperator<String> round = stored -> "ROUND(" + number.apply(stored) + ", " + scale + ")";
        return checked(type, stored -> inRange(round.apply(stored), type), stored -> cast.apply(round.apply(stored)))
                .fetchedAs(number);
    }

    /** The note on a column that is read with fewer decimals than it may hold. */
    public static String roundingNote(RelDataType type) {
        return "read as " + Types.name(type) + ", as numeric_scale says, so further decimals are rounded";
    }

    /** A predicate on the bare column for one on its rounded value. */
    public static Optional<String> narrowRounded(Sql.Stored column, Form comparison, List<Sql> others) {
        BigDecimal step = BigDecimal.ONE.movePointLeft(
                Types.scale(column.column().column().type()));
        return IndexConditions.ranges(column.reference(), comparison, others, value -> {
            BigDecimal number = new BigDecimal(value.toString());
            return Optional.of(new IndexConditions.Bounds(
                    StandardSql.number(number.subtract(step)), StandardSql.number(number.add(step))));
        });
    }

    /** Whether comparisons see the column itself, and so need no second predicate to reach its index. */
    public static boolean comparesBare(Sql.Stored column) {
        return column.column().compared().apply(column.reference()).equals(column.reference());
    }

    private static String inRange(String number, RelDataType type) {
        Kind kind = Kind.of(type);
        if (kind == Kind.DECIMAL) {
            return "ABS(" + number + ") < " + StandardSql.limitOf(type);
        }
        long most = kind == Kind.INTEGER ? Integer.MAX_VALUE : Long.MAX_VALUE;
        return number + " BETWEEN " + (-most - 1) + " AND " + most;
    }
}
