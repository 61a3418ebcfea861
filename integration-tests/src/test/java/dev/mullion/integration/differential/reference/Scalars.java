package dev.mullion.integration.differential.reference;

import dev.mullion.integration.differential.model.Expression;
import dev.mullion.integration.differential.model.Operation;
import dev.mullion.integration.differential.model.Relation;
import dev.mullion.integration.differential.model.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** Evaluates expressions, and remembers whether any value along the way was faulty. */
final class Scalars {
    private final BiFunction<Relation, Row, List<Row>> subqueries;
    private boolean metFault;

    Scalars(BiFunction<Relation, Row, List<Row>> subqueries) {
        this.subqueries = subqueries;
    }

    boolean metFault() {
        return metFault;
    }

    /** Notes a fault, or a date past the year 9999, which not every source can hold. */
    Object noted(Object value) {
        boolean time = value instanceof LocalDate || value instanceof LocalDateTime;
        metFault |= value instanceof Fault || (time && Times.timestamp(value).getYear() > 9999);
        return value;
    }

    /** Exact numbers are compared at the finest of their scales, where one may pass 38 digits. */
    void noteTogether(List<Object> values) {
        List<BigDecimal> numbers = values.stream()
                .filter(BigDecimal.class::isInstance)
                .map(BigDecimal.class::cast)
                .toList();
        Type common =
                Type.decimal(numbers.stream().mapToInt(BigDecimal::scale).max().orElse(0));
        numbers.forEach(number -> noted(Numbers.fit(number, common)));
    }

    boolean holds(Expression condition, Row row) {
        Object truth = value(condition, row);
        if (truth instanceof Fault) {
            throw new Undecided(new Answer.Open());
        }
        return Boolean.TRUE.equals(truth);
    }

    Object value(Expression expression, Row row) {
        if (expression instanceof Expression.Column column) {
            return row.get(column);
        }
        if (expression instanceof Expression.Literal literal) {
            return literal.value();
        }
        if (expression instanceof Expression.Call call) {
            return noted(call.operation() == Operation.CASE ? choose(call, row) : call(call, row));
        }
        if (expression instanceof Expression.Cast cast) {
            Object operand = value(cast.operand(), row);
            Object result = Conversions.cast(operand, cast.type(), cast.precision());
            return noted(cast.orNull() && result instanceof Fault && !(operand instanceof Fault) ? null : result);
        }
        if (expression instanceof Expression.Exists exists) {
            return !subqueries.apply(exists.rows(), row).isEmpty();
        }
        if (expression instanceof Expression.Single single) {
            List<Row> rows = subqueries.apply(single.rows(), row);
            return noted(
                    rows.size() > 1
                            ? Fault.INVALID
                            : rows.isEmpty() ? null : rows.get(0).get(single.column()));
        }
        Expression.Quantified test = (Expression.Quantified) expression;
        Object operand = value(test.operand(), row);
        return junction(
                !test.all(),
                subqueries.apply(test.rows(), row).stream()
                        .map(each -> compare(test.comparison(), operand, each.get(test.column())))
                        .toList());
    }

    /** CASE is the one operation that must not evaluate what it does not need. */
    private Object choose(Expression.Call call, Row row) {
        Object truth = value(call.operands().get(0), row);
        if (truth instanceof Fault) {
            return Fault.AVOIDABLE;
        }
        return Conversions.widen(value(call.operands().get(Boolean.TRUE.equals(truth) ? 1 : 2), row), call.type());
    }

    private Object call(Expression.Call call, Row row) {
        List<Object> operands =
                call.operands().stream().map(each -> value(each, row)).toList();
        Operation operation = call.operation();
        Object first = operands.get(0);
        Object last = operands.get(operands.size() - 1);
        Fault fault = Fault.among(operands);
        if (operation == Operation.NOT_DISTINCT || operation == Operation.NULLIF || operation == Operation.IN) {
            noteTogether(operands);
        }
        return switch (operation) {
            case AND, OR -> junction(operation == Operation.OR, operands);
            case NOT -> strict(operands, () -> !(Boolean) first);
            case EQUAL, UNEQUAL, LESS, AT_MOST, GREATER, AT_LEAST -> compare(operation, first, last);
            case NOT_DISTINCT -> fault != null ? Fault.AVOIDABLE : Order.same(first, last);
            case IS_NULL -> fault != null ? Fault.AVOIDABLE : first == null;
            case IS_TRUE -> fault != null ? Fault.AVOIDABLE : Boolean.TRUE.equals(first);
            case BETWEEN ->
                junction(
                        false,
                        Arrays.asList(
                                compare(Operation.AT_LEAST, first, operands.get(1)),
                                compare(Operation.AT_MOST, first, last)));
            case IN ->
                junction(
                        true,
                        operands.stream()
                                .skip(1)
                                .map(each -> compare(Operation.EQUAL, first, each))
                                .toList());
            case COALESCE -> {
                noted(Conversions.widen(last, call.type()));
                yield Conversions.widen(first == null ? last : first, call.type());
            }
            case NULLIF -> fault != null ? Fault.AVOIDABLE : Order.same(first, last) ? null : first;
            case GREATEST, LEAST -> extreme(operation == Operation.GREATEST ? 1 : -1, operands, call.type());
            case ADD, SUBTRACT, MULTIPLY, DIVIDE, REMAINDER, NEGATE, ABS, SIGN, FLOOR, CEIL, ROUND, TRUNC, SQRT, LN ->
                strict(operands, () -> Numbers.apply(operation, operands, call.type()));
            case SAFE_DIVIDE ->
                last instanceof Number divisor && divisor.doubleValue() == 0
                        ? null
                        : strict(operands, () -> Numbers.apply(operation, operands, call.type()));
            case CONCAT,
                    LENGTH,
                    UPPER,
                    LOWER,
                    SUBSTRING,
                    LEFT,
                    RIGHT,
                    TRIM,
                    LTRIM,
                    RTRIM,
                    REPLACE,
                    POSITION,
                    REVERSE,
                    LPAD,
                    LIKE,
                    LIKE_ESCAPED,
                    ILIKE,
                    REGEXP_LIKE,
                    REGEXP_REPLACE -> strict(operands, () -> Texts.apply(operation, operands));
            case YEAR,
                    QUARTER,
                    MONTH,
                    WEEK,
                    DAY,
                    DAY_OF_WEEK,
                    DAY_OF_YEAR,
                    HOUR,
                    MINUTE,
                    DATE_TRUNC,
                    ADD_DAYS,
                    DAYS_BETWEEN,
                    ADD_INTERVAL,
                    SUBTRACT_INTERVAL -> strict(operands, () -> Times.apply(operation, operands));
            case AT_ZONE -> strict(operands, () -> LocalDateTime.ofInstant((Instant) first, ZoneId.of((String) last)));
            case ADD_PERIODS,
                    SUBTRACT_PERIODS,
                    ADD_PERIOD,
                    IN_NETWORK,
                    MEMBER,
                    MEMBER_TEXT,
                    CONTAINS,
                    OVERLAPS,
                    ELEMENT,
                    CARDINALITY -> strict(operands, () -> RichValues.apply(operation, operands));
            case HAS_ELEMENT ->
                fault != null ? Fault.AVOIDABLE : first == null ? null : RichValues.hasElement(first, last);
            case PAIR -> fault != null ? Fault.AVOIDABLE : RichValues.pair(first, last);
            case CASE -> throw new IllegalArgumentException("CASE takes its operands unevaluated");
        };
    }

    private static Object strict(List<Object> operands, Supplier<Object> result) {
        if (operands.stream().anyMatch(Objects::isNull)) {
            return null;
        }
        Fault fault = Fault.among(operands);
        return fault == null ? result.get() : fault;
    }

    private Object compare(Operation comparison, Object left, Object right) {
        noteTogether(Arrays.asList(left, right));
        Object truth = strict(Arrays.asList(left, right), () -> {
            int order = Order.compare(left, right);
            return switch (comparison) {
                case EQUAL -> order == 0;
                case UNEQUAL -> order != 0;
                case LESS -> order < 0;
                case AT_MOST -> order <= 0;
                case GREATER -> order > 0;
                case AT_LEAST -> order >= 0;
                default -> throw new IllegalArgumentException("not a comparison: " + comparison);
            };
        });
        return truth == Fault.OVERFLOW ? Fault.AVOIDABLE : truth;
    }

    /** OR when the deciding value is true, else AND. */
    private static Object junction(boolean deciding, List<Object> truths) {
        if (truths.contains(deciding)) {
            return deciding;
        }
        if (Fault.among(truths) != null) {
            return Fault.AVOIDABLE;
        }
        return truths.stream().anyMatch(Objects::isNull) ? null : !deciding;
    }

    private static Object extreme(int sign, List<Object> operands, Type type) {
        List<Object> values = operands.stream()
                .filter(Objects::nonNull)
                .map(value -> Conversions.widen(value, type))
                .toList();
        return Fault.among(values) != null
                ? Fault.AVOIDABLE
                : values.stream()
                        .max((left, right) -> sign * Order.compare(left, right))
                        .orElse(null);
    }
}
