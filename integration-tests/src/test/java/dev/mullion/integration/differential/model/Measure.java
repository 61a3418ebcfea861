package dev.mullion.integration.differential.model;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A call of an aggregate or a window function. */
public record Measure(
        Name name, List<Expression> arguments, boolean distinct, Optional<Expression> filter, boolean ignoreNulls) {
    /** As in SQL, but for COUNT_ROWS, which is COUNT(*). */
    public enum Name {
        COUNT_ROWS,
        COUNT,
        SUM,
        AVG,
        MIN,
        MAX,
        BOOL_AND,
        BOOL_OR,
        VAR_POP,
        VAR_SAMP,
        STDDEV_POP,
        STDDEV_SAMP,
        MEDIAN,
        STRING_AGG,
        RANGE,
        EWMA,
        EWMVAR,
        ROW_NUMBER,
        RANK,
        DENSE_RANK,
        PERCENT_RANK,
        CUME_DIST,
        NTILE,
        LAG,
        LEAD,
        FIRST_VALUE,
        LAST_VALUE,
        NTH_VALUE
    }

    public static Measure of(Name name, Expression... arguments) {
        return new Measure(name, List.of(arguments), false, Optional.empty(), false);
    }

    public Type type() {
        Type argument = arguments.isEmpty() ? Type.BIGINT : arguments.get(0).type();
        return switch (name) {
            case COUNT_ROWS, COUNT, ROW_NUMBER, RANK, DENSE_RANK, NTILE -> Type.BIGINT;
            case SUM ->
                argument.isRich()
                        ? argument
                        : argument.equals(Type.INTEGER)
                                ? Type.BIGINT
                                : argument.isExact() ? Type.decimal(argument.scale()) : Type.ESTIMATE;
            case AVG -> argument.isExact() ? Type.decimal(argument.scale() <= 6 ? 16 : 20) : Type.ESTIMATE;
            case VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP, MEDIAN, PERCENT_RANK, CUME_DIST -> Type.ESTIMATE;
            case EWMA, EWMVAR -> Type.ESTIMATE;
            case RANGE -> argument.isInteger() ? Type.BIGINT : argument;
            case LAG, LEAD ->
                argument.with(arguments.size() == 3 ? arguments.get(2).type() : argument);
            case MIN, MAX, BOOL_AND, BOOL_OR, STRING_AGG, FIRST_VALUE, LAST_VALUE, NTH_VALUE -> argument;
        };
    }

    /** Whether it looks at the whole partition, whatever the frame. */
    public boolean ignoresFrame() {
        return name.compareTo(Name.ROW_NUMBER) >= 0 && name.compareTo(Name.LEAD) <= 0;
    }

    /** Whether its value depends on the order of rows that tie. */
    public boolean countsRows(Optional<Frame> frame) {
        if (ignoresFrame()) {
            return Set.of(Name.ROW_NUMBER, Name.NTILE, Name.LAG, Name.LEAD).contains(name);
        }
        return name.compareTo(Name.FIRST_VALUE) >= 0
                || frame.filter(each -> each.unit() == Frame.Unit.ROWS).isPresent();
    }
}
