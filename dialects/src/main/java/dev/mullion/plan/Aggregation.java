package dev.mullion.plan;

import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;

/**
 * The functions over many rows. All skip NULLs, so a FILTER clause is bound as a CASE around the first argument and
 * never reaches a plan. The kinds are those of the first argument; a function with no argument lists its result's.
 * A function that keeps NULL values has "counted" first, which is NULL in the rows to skip.
 */
public enum Aggregation {
    /** COUNT(*). */
    COUNT_ROWS(Use.ANYWHERE, Kind.BIGINT),
    COUNT(Use.ANYWHERE, Kind.values()),
    SUM(Use.ANYWHERE, Kind.INTEGER, Kind.BIGINT, Kind.DECIMAL, Kind.DOUBLE, Kind.INTERVAL),
    /** Of exact numbers, as {@link Scalar#DIVIDE}; or (x, constant text of a {@link DecimalFit}, constant of the result's type), as {@link Scalar#FITTED}. */
    AVG(Use.ANYWHERE, Kind.INTEGER, Kind.BIGINT, Kind.DECIMAL, Kind.DOUBLE, Kind.INTERVAL),
    MIN(Use.ANYWHERE, Kind.values()),
    MAX(Use.ANYWHERE, Kind.values()),
    VAR_POP(Use.ANYWHERE, Kind.DOUBLE),
    VAR_SAMP(Use.ANYWHERE, Kind.DOUBLE),
    STDDEV_POP(Use.ANYWHERE, Kind.DOUBLE),
    STDDEV_SAMP(Use.ANYWHERE, Kind.DOUBLE),
    /** (x, y): these three skip a pair with a NULL, and give NaN if a value is not finite. */
    COVAR_POP(Use.ANYWHERE, Kind.DOUBLE),
    COVAR_SAMP(Use.ANYWHERE, Kind.DOUBLE),
    /** NULL for fewer than two pairs, and NaN if x or y has one value only. */
    CORR(Use.ANYWHERE, Kind.DOUBLE),
    /** Of the bits in two's complement. */
    BIT_AND(Use.ANYWHERE, Kind.BIGINT),
    BIT_OR(Use.ANYWHERE, Kind.BIGINT),
    BIT_XOR(Use.ANYWHERE, Kind.BIGINT),
    /** (x, constant fraction): the continuous quantile. */
    QUANTILE(Use.ANYWHERE, Kind.DOUBLE),
    /** (x, constant BOOLEAN descending, constant fraction): in that order, the value at place ceil(fraction * count), or the first. */
    QUANTILE_DISC(Use.GROUPS, Kind.PLAIN.toArray(Kind[]::new)),
    /** (x, constant BOOLEAN descending): the commonest value; the first in that order wins a tie. */
    MODE(Use.GROUPS, Kind.PLAIN.toArray(Kind[]::new)),
    /** The values as an array, in the order of the call's keys, or else ascending. */
    COLLECT(Use.ANYWHERE, Kind.values()),
    /** (text, constant separator), in the order of the call's keys, or else ascending. */
    STRING_AGG(Use.ANYWHERE, Kind.TEXT),
    /** (counted, value, constant INTEGER limit): as COLLECT, but with NULLs, and only the first values. */
    COLLECT_ROWS(Use.GROUPS, Kind.INTEGER),
    /** (text, constant separator, constant INTEGER limit): as STRING_AGG, of only the first values. */
    STRING_AGG_FIRST(Use.GROUPS, Kind.TEXT),
    /** (JSON array, constant INTEGER limit): the elements of the first arrays, which are ordered as in COLLECT. */
    CONCAT_ARRAYS(Use.GROUPS, Kind.TEXT),
    /**
     * (counted, value, constant INTEGER n): an array of the least value and, for i from 1 to n, the one at place
     * ceil(i * count / n) in ascending order with NULLs first.
     */
    QUANTILES(Use.GROUPS, Kind.INTEGER),
    /** (counted, value, constant INTEGER n): the n commonest values with their counts; the least wins a tie. */
    TOP_COUNT(Use.GROUPS, Kind.INTEGER),
    /** (counted, value, weight, constant INTEGER n): likewise by the sum of weights, which may not be negative. */
    TOP_SUM(Use.GROUPS, Kind.INTEGER),
    /** (by, value): the greatest value in the rows with the greatest by. */
    ARG_MAX(Use.ANYWHERE, Kind.values()),
    /** (by, value): the least value in the rows with the least by. */
    ARG_MIN(Use.ANYWHERE, Kind.values()),
    /** The greatest value minus the least. */
    RANGE(Use.MONITOR, Kind.BIGINT, Kind.DECIMAL, Kind.DOUBLE),
    /** (x, constant alpha), over a cumulative frame: the exponentially weighted mean, which starts at the first x. */
    EWMA(Use.MONITOR, Kind.DOUBLE),
    /** (x, constant alpha), over a cumulative frame: the exponentially weighted variance, which starts at 0. */
    EWMVAR(Use.MONITOR, Kind.DOUBLE),
    /** (key): 1 where a grouping set leaves the key out, else 0. */
    GROUPING(Use.GROUPS, Kind.values()),

    ROW_NUMBER(Use.PARTITION, Kind.BIGINT),
    RANK(Use.PARTITION, Kind.BIGINT),
    DENSE_RANK(Use.PARTITION, Kind.BIGINT),
    PERCENT_RANK(Use.PARTITION, Kind.DOUBLE),
    CUME_DIST(Use.PARTITION, Kind.DOUBLE),
    /** (constant positive INTEGER). */
    NTILE(Use.PARTITION, Kind.INTEGER),
    /** (value, INTEGER offset, which is 0 or more if it is constant [, default of the value's type]). */
    LAG(Use.PARTITION, Kind.values()),
    LEAD(Use.PARTITION, Kind.values()),
    FIRST_VALUE(Use.FRAME, Kind.values()),
    LAST_VALUE(Use.FRAME, Kind.values()),
    /** (value, positive INTEGER). */
    NTH_VALUE(Use.FRAME, Kind.values());

    /** Where a function may stand. */
    public enum Use {
        /** Over a group or a window's frame. */
        ANYWHERE,
        /** An aggregate only of a window's frame. */
        MONITOR,
        /** Only with GROUP BY. */
        GROUPS,
        /** Only in a window, whose frame it ignores. */
        PARTITION,
        /** Only in a window, over its frame. */
        FRAME
    }

    private final Use use;

    @SuppressWarnings("ImmutableEnumChecker") // List.of gives an immutable list
    private final List<Kind> kinds;

    Aggregation(Use use, Kind... kinds) {
        this.use = use;
        this.kinds = List.of(kinds);
    }

    /** The variances and standard deviations that weigh all values alike. */
    public static Aggregation[] spreads() {
        return new Aggregation[] {VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP};
    }

    /** The functions that give a row's place. */
    public static Aggregation[] ranks() {
        return new Aggregation[] {ROW_NUMBER, RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST, NTILE};
    }

    /** The functions that give another row's value. */
    public static Aggregation[] picks() {
        return new Aggregation[] {LAG, LEAD, FIRST_VALUE, LAST_VALUE, NTH_VALUE};
    }

    public Use use() {
        return use;
    }

    public List<Kind> kinds() {
        return kinds;
    }

    /** Which of {@link #kinds} a call with these arguments is listed under. */
    public Kind subject(List<RelDataType> arguments) {
        return arguments.isEmpty() || this == CONCAT_ARRAYS ? kinds.get(0) : Kind.of(arguments.get(0));
    }

    /** Whether it combines the values of many rows, rather than ranking a row or picking one. */
    public boolean aggregates() {
        return use == Use.ANYWHERE || use == Use.MONITOR || (use == Use.GROUPS && this != GROUPING);
    }

    /** Whether it compares two numbers of each row. */
    public boolean isPaired() {
        return this == COVAR_POP || this == COVAR_SAMP || this == CORR;
    }

    /** Whether its first argument only says which rows count, and its values are the second. */
    public boolean keepsNulls() {
        return this == COLLECT_ROWS || this == QUANTILES || this == TOP_COUNT || this == TOP_SUM;
    }

    /** How many of its first arguments are read from each row, even if they are constant. */
    public int rowArguments() {
        if (this == NTILE) {
            return 0;
        }
        if (this == TOP_SUM) {
            return 3;
        }
        return isPaired() || keepsNulls() || this == ARG_MAX || this == ARG_MIN ? 2 : 1;
    }

    /** Whether it is a variance or a standard deviation that weighs all values alike. */
    public boolean isSpread() {
        return this == VAR_POP || this == VAR_SAMP || this == STDDEV_POP || this == STDDEV_SAMP;
    }

    public boolean isExponential() {
        return this == EWMA || this == EWMVAR;
    }

    public boolean worksInGroups() {
        return use == Use.ANYWHERE || use == Use.GROUPS;
    }

    public boolean worksInWindows() {
        return use != Use.GROUPS;
    }

    public boolean neverNull() {
        return this == COUNT_ROWS
                || this == COUNT
                || this == GROUPING
                || (use == Use.PARTITION && this != LAG && this != LEAD);
    }

    public RelDataType resultType(List<RelDataType> arguments) {
        return switch (this) {
            case COUNT_ROWS, COUNT, ROW_NUMBER, RANK, DENSE_RANK, NTILE, BIT_AND, BIT_OR, BIT_XOR -> Types.BIGINT;
            case GROUPING -> Types.INTEGER;
            case SUM ->
                Kind.of(arguments.get(0)) == Kind.INTEGER
                        ? Types.BIGINT
                        : widened(arguments.get(0), Types.scale(arguments.get(0)));
            case AVG ->
                arguments.size() > 1
                        ? arguments.get(2)
                        : widened(arguments.get(0), Digits.averageScale(arguments.get(0)));
            case VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP, QUANTILE, PERCENT_RANK, CUME_DIST -> Types.DOUBLE;
            case EWMA, EWMVAR, COVAR_POP, COVAR_SAMP, CORR -> Types.DOUBLE;
            case RANGE ->
                Kind.of(arguments.get(0)) == Kind.DECIMAL
                        ? Types.decimal(
                                arguments.get(0).getPrecision() + 1,
                                arguments.get(0).getScale())
                        : arguments.get(0);
            case COLLECT -> Types.array(arguments.get(0));
            case COLLECT_ROWS, QUANTILES -> Types.array(arguments.get(1));
            case CONCAT_ARRAYS -> Kind.of(arguments.get(0)) == Kind.ARRAY ? arguments.get(0) : Types.JSON;
            case TOP_COUNT -> ranked(arguments.get(1), "count", Types.BIGINT);
            case TOP_SUM -> ranked(arguments.get(1), "sum", SUM.resultType(arguments.subList(2, 3)));
            case STRING_AGG, STRING_AGG_FIRST -> Types.TEXT;
            case ARG_MAX, ARG_MIN -> arguments.get(1);
            case MIN, MAX, QUANTILE_DISC, MODE, LAG, LEAD, FIRST_VALUE, LAST_VALUE, NTH_VALUE -> arguments.get(0);
        };
    }

    private static RelDataType widened(RelDataType type, int scale) {
        return Kind.of(type).isExactNumber() ? Types.decimal(Types.MAX_PRECISION, scale) : type;
    }

    private static RelDataType ranked(RelDataType value, String label, RelDataType total) {
        return Types.array(Types.row(List.of("value", label), List.of(value, total)));
    }
}
