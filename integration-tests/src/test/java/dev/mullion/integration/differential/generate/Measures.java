package dev.mullion.integration.differential.generate;

import static dev.mullion.integration.differential.model.Measure.Name.AVG;
import static dev.mullion.integration.differential.model.Measure.Name.BOOL_AND;
import static dev.mullion.integration.differential.model.Measure.Name.BOOL_OR;
import static dev.mullion.integration.differential.model.Measure.Name.COUNT;
import static dev.mullion.integration.differential.model.Measure.Name.COUNT_ROWS;
import static dev.mullion.integration.differential.model.Measure.Name.CUME_DIST;
import static dev.mullion.integration.differential.model.Measure.Name.DENSE_RANK;
import static dev.mullion.integration.differential.model.Measure.Name.EWMA;
import static dev.mullion.integration.differential.model.Measure.Name.EWMVAR;
import static dev.mullion.integration.differential.model.Measure.Name.FIRST_VALUE;
import static dev.mullion.integration.differential.model.Measure.Name.LAG;
import static dev.mullion.integration.differential.model.Measure.Name.LAST_VALUE;
import static dev.mullion.integration.differential.model.Measure.Name.LEAD;
import static dev.mullion.integration.differential.model.Measure.Name.MAX;
import static dev.mullion.integration.differential.model.Measure.Name.MEDIAN;
import static dev.mullion.integration.differential.model.Measure.Name.MIN;
import static dev.mullion.integration.differential.model.Measure.Name.NTH_VALUE;
import static dev.mullion.integration.differential.model.Measure.Name.NTILE;
import static dev.mullion.integration.differential.model.Measure.Name.PERCENT_RANK;
import static dev.mullion.integration.differential.model.Measure.Name.RANGE;
import static dev.mullion.integration.differential.model.Measure.Name.RANK;
import static dev.mullion.integration.differential.model.Measure.Name.ROW_NUMBER;
import static dev.mullion.integration.differential.model.Measure.Name.STDDEV_POP;
import static dev.mullion.integration.differential.model.Measure.Name.STDDEV_SAMP;
import static dev.mullion.integration.differential.model.Measure.Name.STRING_AGG;
import static dev.mullion.integration.differential.model.Measure.Name.SUM;
import static dev.mullion.integration.differential.model.Measure.Name.VAR_POP;
import static dev.mullion.integration.differential.model.Measure.Name.VAR_SAMP;

import dev.mullion.integration.differential.model.Expression;
import dev.mullion.integration.differential.model.Expression.Column;
import dev.mullion.integration.differential.model.Expression.Literal;
import dev.mullion.integration.differential.model.Frame;
import dev.mullion.integration.differential.model.Frame.Bound;
import dev.mullion.integration.differential.model.Frame.Side;
import dev.mullion.integration.differential.model.Key;
import dev.mullion.integration.differential.model.Measure;
import dev.mullion.integration.differential.model.Relation;
import dev.mullion.integration.differential.model.Type;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Makes aggregates and windows over one relation. */
final class Measures {
    private static final List<Literal> ALPHAS = Stream.of("0.50", "0.05", "0.99")
            .map(alpha -> new Literal(new BigDecimal(alpha), Type.decimal(2)))
            .toList();

    private final Dice dice;
    private final Relation input;
    private final Formulas formulas;
    private final Keys keys;

    Measures(Dice dice, Relation input) {
        this.dice = dice;
        this.input = input;
        this.formulas = new Formulas(dice, input.columns());
        this.keys = new Keys(dice, input);
    }

    Measure aggregate(boolean inWindow) {
        int depth = dice.of(0, 0, 0, 1);
        Measure call = switch (dice.between(0, 19)) {
            case 0, 1 -> Measure.of(COUNT_ROWS);
            case 2, 3 -> Measure.of(COUNT, formulas.any(depth));
            case 4, 5, 6, 7 ->
                Measure.of(
                        SUM,
                        dice.isTyped() && dice.chance(15) ? formulas.like(Type.PERIOD, depth) : formulas.number(depth));
            case 8, 9, 10 -> Measure.of(AVG, formulas.number(depth));
            case 11, 12, 13, 14, 15 -> Measure.of(dice.of(MIN, MAX), formulas.any(depth));
            case 16 -> Measure.of(dice.of(BOOL_AND, BOOL_OR), formulas.like(Type.BOOLEAN, depth));
            case 17, 18 -> Measure.of(dice.of(VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP), formulas.number(depth));
            default ->
                inWindow || dice.chance(50)
                        ? Measure.of(MEDIAN, formulas.number(depth))
                        : Measure.of(STRING_AGG, formulas.like(Type.TEXT, depth));
        };
        // Exact values that differ may be one double, and it is open whether DISTINCT sees them before or after.
        boolean rounds = call.type().equals(Type.ESTIMATE)
                && !call.arguments().get(0).type().equals(Type.DOUBLE);
        boolean distinct = call.name() != COUNT_ROWS
                && !rounds
                && !call.type().equals(Type.PERIOD)
                && dice.chance(inWindow ? 8 : 20);
        return new Measure(call.name(), call.arguments(), distinct, dice.maybe(12, () -> formulas.condition(1)), false);
    }

    Relation window() {
        Measure measure = switch (dice.between(0, 9)) {
            case 0, 1 -> ranking();
            case 2 -> neighbour(dice.chance(20));
            case 3 -> value();
            default -> dice.chance(8) ? Measure.of(RANGE, formulas.number(dice.of(0, 0, 1))) : aggregate(true);
        };
        List<Key> order = keys.order(measure.ignoresFrame() ? dice.between(1, 2) : dice.of(0, 1, 1, 1, 1, 2));
        Optional<Frame> frame =
                measure.ignoresFrame() || dice.chance(25) ? Optional.empty() : Optional.of(frame(order));
        if (frame.filter(Measures::needsOneKey).isPresent()) {
            order = order.subList(0, 1);
        } else if (measure.countsRows(frame)) {
            order = keys.untied(order);
        }
        return new Relation.Windowed(input, dice.name("w"), measure, keys.partition(), order, frame, dice.chance(10));
    }

    /** A window that the algebra can say. */
    Relation rolling() {
        Bound start = dice.chance(30)
                ? Bound.of(Side.UNBOUNDED_PRECEDING)
                : new Bound(Side.PRECEDING, BigDecimal.valueOf(dice.between(0, 4)));
        Bound end = Bound.of(Side.CURRENT_ROW);
        Measure measure = switch (dice.between(0, 13)) {
            case 10, 11 ->
                Measure.of(
                        dice.of(RANGE, RANGE, VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP),
                        formulas.number(dice.between(0, 1)));
            case 12, 13 ->
                Measure.of(dice.of(EWMA, EWMVAR), formulas.number(dice.between(0, 1)), ALPHAS.get(dice.between(0, 2)));
            case 0, 1 -> ranking();
            case 2 -> neighbour(false);
            case 3 -> Measure.of(dice.of(FIRST_VALUE, LAST_VALUE), formulas.any(0));
            case 4 -> Measure.of(COUNT_ROWS);
            case 5, 6 -> Measure.of(dice.of(MIN, MAX), formulas.any(dice.between(0, 1)));
            default -> Measure.of(dice.of(SUM, AVG), formulas.number(dice.between(0, 1)));
        };
        if (measure.name() == EWMA || measure.name() == EWMVAR) {
            start = Bound.of(Side.UNBOUNDED_PRECEDING);
        }
        if (measure.name() == FIRST_VALUE || measure.name() == LAST_VALUE) {
            start = Bound.of(Side.UNBOUNDED_PRECEDING);
            end = Bound.of(Side.UNBOUNDED_FOLLOWING);
        }
        Optional<Frame> frame = Optional.of(new Frame(Frame.Unit.ROWS, start, end, Frame.Exclusion.NO_OTHERS))
                .filter(each -> !measure.ignoresFrame());
        List<Key> order = measure.countsRows(frame) ? keys.untied(keys.order(1)) : keys.order(1);
        return new Relation.Windowed(input, dice.name("w"), measure, keys.partition(), order, frame, false);
    }

    private Measure ranking() {
        Measure.Name name = dice.of(ROW_NUMBER, RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST, NTILE);
        return name == NTILE ? Measure.of(name, Literal.of(dice.of(1, 2, 3, 5, 20))) : Measure.of(name);
    }

    private Measure neighbour(boolean ignoreNulls) {
        Expression value = formulas.any(dice.of(0, 0, 1));
        List<Expression> arguments = List.of(value, Literal.of(dice.of(0, 1, 1, 2, 3, 50)), formulas.beside(value));
        return new Measure(
                dice.of(LAG, LEAD), arguments.subList(0, dice.between(1, 3)), false, Optional.empty(), ignoreNulls);
    }

    private Measure value() {
        Measure.Name name = dice.of(FIRST_VALUE, LAST_VALUE, NTH_VALUE);
        List<Expression> arguments = List.of(formulas.any(dice.of(0, 0, 1)), Literal.of(dice.between(1, 3)));
        return new Measure(
                name, arguments.subList(0, name == NTH_VALUE ? 2 : 1), false, Optional.empty(), dice.chance(25));
    }

    private Frame frame(List<Key> order) {
        Frame.Unit unit = order.isEmpty()
                ? dice.of(Frame.Unit.ROWS, Frame.Unit.RANGE)
                : dice.of(Frame.Unit.ROWS, Frame.Unit.ROWS, Frame.Unit.RANGE, Frame.Unit.RANGE, Frame.Unit.GROUPS);
        Optional<Type> key = order.stream().findFirst().map(Key::column).map(Column::type);
        boolean offsets = unit != Frame.Unit.RANGE
                || key.filter(type -> type.isNumber() || type.isTime()).isPresent();
        List<Side> sides = Stream.of(
                        Side.UNBOUNDED_PRECEDING,
                        Side.PRECEDING,
                        Side.PRECEDING,
                        Side.CURRENT_ROW,
                        Side.FOLLOWING,
                        Side.FOLLOWING,
                        Side.UNBOUNDED_FOLLOWING)
                .filter(side -> offsets || !side.hasOffset())
                .toList();
        Side start = dice.among(sides.subList(0, sides.size() - (offsets && dice.chance(70) ? 3 : 1)));
        Side end = dice.among(sides.stream()
                .skip(1)
                .filter(side -> side.compareTo(start) >= 0)
                .toList());
        Supplier<Object> offset = () -> offset(unit == Frame.Unit.RANGE ? key : Optional.empty());
        return new Frame(
                unit,
                new Bound(start, offset.get()),
                new Bound(end, offset.get()),
                dice.chance(85)
                        ? Frame.Exclusion.NO_OTHERS
                        : dice.of(Frame.Exclusion.CURRENT_ROW, Frame.Exclusion.GROUP, Frame.Exclusion.TIES));
    }

    private Object offset(Optional<Type> rangeKey) {
        if (rangeKey.filter(Type::isTime).isPresent()) {
            return new Literals(dice).span();
        }
        return rangeKey.isPresent() && dice.chance(rangeKey.get().isInteger() ? 10 : 50)
                ? new BigDecimal(dice.of("0.5", "0.1", "1.25", "0.005"))
                : BigDecimal.valueOf(dice.of(0, 1, 1, 1, 2, 2, 3, 7, 2500));
    }

    private static boolean needsOneKey(Frame frame) {
        return frame.unit() == Frame.Unit.RANGE
                && (frame.start().side().hasOffset() || frame.end().side().hasOffset());
    }
}
