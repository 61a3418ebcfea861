package dev.mullion.integration.differential.generate;

import static dev.mullion.integration.differential.model.Operation.ABS;
import static dev.mullion.integration.differential.model.Operation.ADD;
import static dev.mullion.integration.differential.model.Operation.ADD_DAYS;
import static dev.mullion.integration.differential.model.Operation.ADD_INTERVAL;
import static dev.mullion.integration.differential.model.Operation.AND;
import static dev.mullion.integration.differential.model.Operation.BETWEEN;
import static dev.mullion.integration.differential.model.Operation.CASE;
import static dev.mullion.integration.differential.model.Operation.CEIL;
import static dev.mullion.integration.differential.model.Operation.COALESCE;
import static dev.mullion.integration.differential.model.Operation.COMPARISONS;
import static dev.mullion.integration.differential.model.Operation.CONCAT;
import static dev.mullion.integration.differential.model.Operation.DATE_TRUNC;
import static dev.mullion.integration.differential.model.Operation.DAY;
import static dev.mullion.integration.differential.model.Operation.DAYS_BETWEEN;
import static dev.mullion.integration.differential.model.Operation.DAY_OF_WEEK;
import static dev.mullion.integration.differential.model.Operation.DAY_OF_YEAR;
import static dev.mullion.integration.differential.model.Operation.DIVIDE;
import static dev.mullion.integration.differential.model.Operation.EQUAL;
import static dev.mullion.integration.differential.model.Operation.FLOOR;
import static dev.mullion.integration.differential.model.Operation.GREATEST;
import static dev.mullion.integration.differential.model.Operation.HOUR;
import static dev.mullion.integration.differential.model.Operation.ILIKE;
import static dev.mullion.integration.differential.model.Operation.IN;
import static dev.mullion.integration.differential.model.Operation.IS_NULL;
import static dev.mullion.integration.differential.model.Operation.IS_TRUE;
import static dev.mullion.integration.differential.model.Operation.LEAST;
import static dev.mullion.integration.differential.model.Operation.LEFT;
import static dev.mullion.integration.differential.model.Operation.LENGTH;
import static dev.mullion.integration.differential.model.Operation.LIKE;
import static dev.mullion.integration.differential.model.Operation.LIKE_ESCAPED;
import static dev.mullion.integration.differential.model.Operation.LN;
import static dev.mullion.integration.differential.model.Operation.LOWER;
import static dev.mullion.integration.differential.model.Operation.LPAD;
import static dev.mullion.integration.differential.model.Operation.LTRIM;
import static dev.mullion.integration.differential.model.Operation.MINUTE;
import static dev.mullion.integration.differential.model.Operation.MONTH;
import static dev.mullion.integration.differential.model.Operation.MULTIPLY;
import static dev.mullion.integration.differential.model.Operation.NEGATE;
import static dev.mullion.integration.differential.model.Operation.NOT;
import static dev.mullion.integration.differential.model.Operation.NOT_DISTINCT;
import static dev.mullion.integration.differential.model.Operation.NULLIF;
import static dev.mullion.integration.differential.model.Operation.OR;
import static dev.mullion.integration.differential.model.Operation.POSITION;
import static dev.mullion.integration.differential.model.Operation.QUARTER;
import static dev.mullion.integration.differential.model.Operation.REMAINDER;
import static dev.mullion.integration.differential.model.Operation.REPLACE;
import static dev.mullion.integration.differential.model.Operation.REVERSE;
import static dev.mullion.integration.differential.model.Operation.RIGHT;
import static dev.mullion.integration.differential.model.Operation.ROUND;
import static dev.mullion.integration.differential.model.Operation.RTRIM;
import static dev.mullion.integration.differential.model.Operation.SAFE_DIVIDE;
import static dev.mullion.integration.differential.model.Operation.SIGN;
import static dev.mullion.integration.differential.model.Operation.SQRT;
import static dev.mullion.integration.differential.model.Operation.SUBSTRING;
import static dev.mullion.integration.differential.model.Operation.SUBTRACT;
import static dev.mullion.integration.differential.model.Operation.SUBTRACT_INTERVAL;
import static dev.mullion.integration.differential.model.Operation.TRIM;
import static dev.mullion.integration.differential.model.Operation.TRUNC;
import static dev.mullion.integration.differential.model.Operation.UPPER;
import static dev.mullion.integration.differential.model.Operation.WEEK;
import static dev.mullion.integration.differential.model.Operation.YEAR;

import dev.mullion.integration.differential.model.Expression;
import dev.mullion.integration.differential.model.Expression.Call;
import dev.mullion.integration.differential.model.Expression.Cast;
import dev.mullion.integration.differential.model.Expression.Column;
import dev.mullion.integration.differential.model.Expression.Literal;
import dev.mullion.integration.differential.model.Operation;
import dev.mullion.integration.differential.model.Type;
import java.util.List;
import java.util.Optional;

/** Makes well-typed expressions over some columns. A depth is how many operations may still nest. */
final class Formulas {
    private static final Type EXACT = Type.decimal(2);
    private static final List<Type> TYPES = List.of(
            Type.INTEGER,
            Type.INTEGER,
            Type.BIGINT,
            EXACT,
            EXACT,
            Type.DOUBLE,
            Type.TEXT,
            Type.TEXT,
            Type.TEXT,
            Type.BOOLEAN,
            Type.DATE,
            Type.TIMESTAMP);

    private final Dice dice;
    private final Literals literals;
    private final List<Column> columns;

    Formulas(Dice dice, List<Column> columns) {
        this.dice = dice;
        this.literals = new Literals(dice);
        this.columns = usable(columns);
    }

    /** The columns that a query may build on. */
    static List<Column> usable(List<Column> columns) {
        return columns.stream()
                .filter(column -> !column.type().equals(Type.ESTIMATE))
                .toList();
    }

    Expression any(int depth) {
        return like(
                columns.isEmpty() || dice.chance(50)
                        ? dice.among(TYPES)
                        : dice.among(columns).type(),
                depth);
    }

    Expression number(int depth) {
        return like(dice.of(Type.INTEGER, Type.BIGINT, EXACT, EXACT, Type.DOUBLE), depth);
    }

    /** Something that is only shown. */
    Expression estimate() {
        return dice.chance(40)
                ? new Cast(like(EXACT, 1), Type.ESTIMATE, 0, false)
                : Call.of(dice.of(SQRT, LN), Type.ESTIMATE, dice.chance(50) ? number(1) : unary(ABS, number(0)));
    }

    /** An expression of the type, or of another that mixes with it. */
    Expression like(Type type, int depth) {
        if (depth <= 0) {
            return leaf(type);
        }
        if (dice.chance(18)) {
            return choice(like(type, depth - 1), depth - 1);
        }
        boolean rich = RichFormulas.TYPES.contains(type);
        Optional<Expression> typed = dice.isTyped() && (rich || dice.chance(30))
                ? new RichFormulas(dice, this).of(type, depth - 1)
                : Optional.empty();
        if (typed.isPresent() || rich) {
            return typed.orElseGet(() -> leaf(type));
        }
        return switch (type.family()) {
            case INTEGER, BIGINT, DECIMAL ->
                dice.chance(60) ? arithmetic(like(type, depth - 1), depth - 1) : toExact(depth - 1);
            case DOUBLE ->
                dice.chance(85)
                        ? arithmetic(like(type, depth - 1), depth - 1)
                        : new Cast(leaf(Type.BIGINT), type, 0, false);
            case TEXT -> text(depth - 1);
            case BOOLEAN -> condition(depth - 1);
            case DATE -> date(depth - 1);
            case TIMESTAMP -> timestamp(depth - 1);
            default -> throw new IllegalArgumentException("nothing builds on " + type);
        };
    }

    Expression condition(int depth) {
        int below = dice.between(0, Math.max(depth, 0));
        if (depth > 0 && dice.chance(40)) {
            return dice.chance(25)
                    ? test(dice.of(NOT, NOT, IS_TRUE), condition(depth - 1))
                    : test(dice.of(AND, OR), condition(depth - 1), condition(depth - 1));
        }
        return dice.chance(8) ? leaf(Type.BOOLEAN) : about(any(below));
    }

    /** A condition on one value. */
    Expression about(Expression value) {
        if (value.type().equals(Type.TEXT) && dice.chance(35)) {
            Operation like = dice.of(LIKE, LIKE, LIKE_ESCAPED, ILIKE);
            return test(
                    like,
                    value,
                    like != LIKE_ESCAPED && dice.chance(15) ? leaf(Type.TEXT) : literals.pattern(like == LIKE_ESCAPED));
        }
        Expression test = switch (dice.between(0, 9)) {
            case 0 -> test(IS_NULL, value);
            case 1 -> test(BETWEEN, value, beside(value), beside(value));
            case 2 -> test(IN, value, beside(value), beside(value), beside(value));
            case 3 -> test(NOT_DISTINCT, value, beside(value));
            case 4 -> test(EQUAL, value, beside(value));
            default -> test(dice.among(COMPARISONS), value, beside(value));
        };
        return dice.chance(15) ? test(NOT, test) : test;
    }

    /** A column or a constant that mixes with the value. */
    Expression beside(Expression value) {
        Type type = value.type();
        if (dice.chance(12) && (type.isExact() || type.isTime())) {
            type = type.isTime() ? dice.of(Type.DATE, Type.TIMESTAMP) : dice.of(Type.INTEGER, Type.BIGINT, EXACT);
        }
        return dice.chance(70) ? literals.near(type) : leaf(type);
    }

    static Expression test(Operation operation, Expression... operands) {
        return Call.of(operation, Type.BOOLEAN, operands);
    }

    private Expression leaf(Type type) {
        List<Column> fitting = columns.stream()
                .filter(column -> column.type().family() == type.family())
                .toList();
        if (!fitting.isEmpty() && dice.chance(94)) {
            return dice.among(fitting);
        }
        return literals.near(type);
    }

    private Expression choice(Expression first, int depth) {
        Expression second = dice.chance(70) ? beside(first) : like(first.type(), depth);
        Type type = first.type().with(second.type());
        return switch (dice.between(0, 5)) {
            case 0, 1, 2 -> Call.of(CASE, type, condition(depth), first, second);
            case 3 -> Call.of(COALESCE, type, first, second);
            case 4 -> Call.of(NULLIF, first.type(), first, second);
            default -> Call.of(dice.of(GREATEST, LEAST), type, first, second);
        };
    }

    private Expression arithmetic(Expression left, int depth) {
        Type type = left.type();
        if (dice.chance(30)) {
            return unary(
                    type.isExact()
                            ? dice.of(NEGATE, ABS, SIGN, FLOOR, CEIL, ROUND, ROUND, TRUNC)
                            : dice.of(NEGATE, ABS, FLOOR, CEIL, ROUND, TRUNC),
                    left);
        }
        Expression right =
                dice.chance(60) ? beside(left) : like(type.isExact() ? dice.of(Type.INTEGER, EXACT) : type, depth);
        if (!type.isExact() && dice.chance(30)) {
            right = dice.chance(50) ? literals.decimal() : leaf(Type.INTEGER);
        }
        Operation operation = dice.of(ADD, SUBTRACT, MULTIPLY, MULTIPLY, DIVIDE, DIVIDE, REMAINDER, SAFE_DIVIDE);
        Type common = type.with(right.type());
        if (!common.isExact() || (common.isInteger() && operation != SAFE_DIVIDE)) {
            return Call.of(operation, common, left, right);
        }
        // How far a product of quotients is rounded is open.
        boolean fine = operation == MULTIPLY
                ? type.scale() + right.type().scale() > 28 && !(isStored(left) && isStored(right))
                : common.scale() > 20;
        operation = fine ? ADD : operation;
        int scale = switch (operation) {
            case MULTIPLY -> type.scale() + right.type().scale();
            case DIVIDE, SAFE_DIVIDE -> 20;
            default -> common.scale();
        };
        return Call.of(operation, Type.decimal(scale), left, right);
    }

    private Expression unary(Operation operation, Expression operand) {
        Type type = operand.type();
        boolean decimal = type.family() == Type.Family.DECIMAL;
        if (operation == ROUND || operation == TRUNC) {
            int digits = type.isExact() ? dice.of(-1, 0, 0, 1, 1, 9) : 0;
            Type rounded = decimal ? Type.decimal(Math.min(type.scale(), Math.max(digits, 0))) : type;
            return Call.of(operation, rounded, operand, Literal.of(digits));
        }
        boolean whole = decimal && (operation == FLOOR || operation == CEIL);
        return Call.of(operation, operation == SIGN ? Type.INTEGER : whole ? Type.decimal(0) : type, operand);
    }

    private Expression toExact(int depth) {
        Type target = dice.of(Type.INTEGER, Type.BIGINT, Type.decimal(0), Type.decimal(1), Type.decimal(4));
        return switch (dice.between(0, 9)) {
            case 0 -> Call.of(LENGTH, Type.INTEGER, like(Type.TEXT, depth));
            case 1 -> Call.of(POSITION, Type.INTEGER, like(Type.TEXT, depth), part());
            case 2, 3 ->
                Call.of(
                        dice.of(YEAR, QUARTER, MONTH, WEEK, DAY, DAY_OF_WEEK, DAY_OF_YEAR),
                        Type.INTEGER,
                        like(dice.of(Type.DATE, Type.TIMESTAMP), depth));
            case 4 ->
                dice.chance(50)
                        ? Call.of(dice.of(HOUR, MINUTE), Type.INTEGER, as(Type.TIMESTAMP, depth))
                        : Call.of(DAYS_BETWEEN, Type.INTEGER, as(Type.DATE, depth), as(Type.DATE, 0));
            case 5 ->
                dice.chance(30)
                        ? new Cast(like(Type.BOOLEAN, depth), Type.INTEGER, 0, false)
                        : new Cast(digits(), target, dice.of(6, 38), dice.chance(50));
            default -> new Cast(number(depth), target, dice.of(6, 18, 38), dice.chance(30));
        };
    }

    private Expression digits() {
        List<Column> numeric = columns.stream()
                .filter(column -> column.name().endsWith("_digits"))
                .toList();
        return numeric.isEmpty() || dice.chance(15) ? leaf(Type.TEXT) : dice.among(numeric);
    }

    private Expression text(int depth) {
        Expression text = like(Type.TEXT, depth);
        return switch (dice.between(0, 9)) {
            case 0, 1 -> Call.of(CONCAT, Type.TEXT, text, beside(text));
            case 2, 3 -> Call.of(dice.of(UPPER, LOWER, TRIM, REVERSE), Type.TEXT, text);
            case 4 -> Call.of(SUBSTRING, Type.TEXT, text, small(-1), small(0));
            case 5 -> Call.of(dice.of(LEFT, RIGHT), Type.TEXT, text, small(-2));
            case 6 -> Call.of(dice.of(LTRIM, RTRIM), Type.TEXT, text, part());
            case 7 ->
                dice.chance(60)
                        ? Call.of(REPLACE, Type.TEXT, text, part(), beside(text))
                        : Call.of(LPAD, Type.TEXT, text, Literal.of(dice.between(0, 5)));
            default ->
                new Cast(
                        ofKnownScale(like(dice.of(Type.BIGINT, EXACT, Type.BOOLEAN, Type.DATE, Type.TIMESTAMP), depth)),
                        Type.TEXT,
                        0,
                        false);
        };
    }

    /** The zeros at the end of a computed decimal are open. */
    private static Expression ofKnownScale(Expression value) {
        return value.type().family() == Type.Family.DECIMAL && !isStored(value)
                ? new Cast(value, Type.decimal(Math.min(6, value.type().scale())), 38, false)
                : value;
    }

    private static boolean isStored(Expression value) {
        return value instanceof Column column && column.name().contains("_");
    }

    private Expression part() {
        return dice.chance(25) ? leaf(Type.TEXT) : Literals.text(dice.of("a", "A", "e", " ", "", "a ", "😀", "\\"));
    }

    private Expression small(int lowest) {
        List<Column> small =
                columns.stream().filter(column -> column.name().endsWith("_g")).toList();
        return small.isEmpty() || dice.chance(75) ? Literal.of(dice.between(lowest, 3)) : dice.among(small);
    }

    private Expression date(int depth) {
        return dice.chance(50)
                ? Call.of(ADD_DAYS, Type.DATE, as(Type.DATE, depth), small(-3))
                : new Cast(like(Type.TIMESTAMP, depth + dice.between(0, 1)), Type.DATE, 0, false);
    }

    private Expression timestamp(int depth) {
        Expression time =
                dice.chance(75) ? as(Type.TIMESTAMP, depth) : new Cast(leaf(Type.DATE), Type.TIMESTAMP, 0, false);
        if (dice.chance(50)) {
            String unit = dice.of("year", "quarter", "month", "week", "day", "hour", "minute", "second");
            return Call.of(DATE_TRUNC, Type.TIMESTAMP, time, Literals.text(unit));
        }
        return Call.of(
                dice.of(ADD_INTERVAL, SUBTRACT_INTERVAL),
                Type.TIMESTAMP,
                time,
                new Literal(literals.span(), Type.INTERVAL));
    }

    /** A date or a timestamp of exactly the type. */
    private Expression as(Type type, int depth) {
        Expression time = like(type, depth);
        return time.type().equals(type) ? time : new Cast(time, type, 0, false);
    }
}
