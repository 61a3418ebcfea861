package dev.mullion.engine.language.function;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.error.Position;
import dev.mullion.engine.value.DecimalScales;
import dev.mullion.engine.value.WideArithmetic;
import dev.mullion.plan.Constant;
import dev.mullion.plan.DecimalFit;
import dev.mullion.plan.Digits;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;

/** Chooses the scale of each decimal that one statement computes, as {@link Digits} and its {@link DecimalScales} say. Used by one thread. */
public final class DecimalFitting {
    /** The most decimals that a product is given on a guess, which leaves it ten whole digits. */
    private static final int FINEST_PRODUCT = 28;

    /** The decimals that two factors are taken to have together, if their types allow more than that, and the fewest that one is left. */
    private static final int FACTORS_SCALE = 20;

    private static final int FACTOR_SCALE = 6;

    private final DecimalScales scales;
    private final Set<RexNode> averages = new HashSet<>();
    private final Set<String> unplaced = new HashSet<>();
    private final Map<String, Position> positions = new HashMap<>();

    public DecimalFitting(DecimalScales scales) {
        this.scales = scales;
    }

    /** Notes where the expression stands that has just been bound. */
    public void place(Position position) {
        unplaced.forEach(site -> positions.putIfAbsent(site, position));
        unplaced.clear();
    }

    public Map<String, Position> positions() {
        return Map.copyOf(positions);
    }

    /** Notes a column that holds a rounded average. */
    public void noteAverage(RexNode column) {
        averages.add(column);
    }

    /** The argument of a SUM. */
    public RexNode addend(RexNode value) {
        boolean tight =
                scales.care().compareTo(DecimalScales.Care.TIGHT) >= 0 && Digits.sumMayOverflow(value.getType());
        return tight ? fitted(DecimalFit.Operation.VALUE, 0, 0, value) : value;
    }

    /** The arguments of an AVG. */
    public List<RexNode> averaged(RexNode value) {
        if (!isCareful()
                || !Types.isNumber(value.getType())
                || Nodes.kind(value).isFloating()) {
            return List.of(value);
        }
        int scale = Digits.averageScale(value.getType());
        DecimalFit fit = fit(DecimalFit.Operation.DIVIDE, scale, List.of(value));
        return List.of(addend(value), fit.constant(), Constant.of(BigDecimal.ZERO, type(fit, scale)));
    }

    /** The exact value of the text of a number. */
    RexNode number(RexNode text) {
        return fitted(DecimalFit.Operation.VALUE, 0, Types.USUAL_SCALE, text);
    }

    /** The same, rounded as a quotient is. */
    RexNode roundedNumber(RexNode text) {
        return fitted(DecimalFit.Operation.VALUE, Digits.QUOTIENT_SCALE, Digits.QUOTIENT_SCALE, text);
    }

    /** Whether a part of a nested value must be read by {@link #number}, as its type's scale may be a guess. */
    boolean doubts(RelDataType type) {
        return isCareful() && Digits.mayOverflow(type);
    }

    /** What to compare with zero in place of two decimals that may have no type in common. */
    Optional<RexNode> order(RexNode left, RexNode right) {
        if (!isCareful() || Nodes.kind(left) != Kind.DECIMAL || !Digits.mayClash(left.getType(), right.getType())) {
            return Optional.empty();
        }
        return Optional.of(Expressions.call(
                Scalar.FITTED,
                Types.decimal(1, 0),
                new DecimalFit(DecimalFit.Operation.COMPARE, "order", 0, false).constant(),
                left,
                right));
    }

    /** Arithmetic of two decimals. */
    RexNode arithmetic(Scalar function, RexNode left, RexNode right) {
        RelDataType first = left.getType();
        RelDataType second = right.getType();
        int whole = wholeDigits(function, first, second);
        int exact = function == Scalar.TIMES
                ? first.getScale() + second.getScale()
                : Math.max(first.getScale(), second.getScale());
        boolean fine = function == Scalar.TIMES && exact > FINEST_PRODUCT && whole + exact > Types.MAX_PRECISION;
        int rounding = function == Scalar.DIVIDE || (fine && (isRounded(left) || isRounded(right)))
                ? Digits.quotientScale(List.of(first, second))
                : 0;
        int scale = rounding > 0 ? rounding : fine ? FACTORS_SCALE : exact;
        RelDataType type = Types.decimal(whole + scale, scale);
        DecimalFit.Operation operation = DecimalFit.Operation.valueOf(function.name());
        Optional<RexNode> known = folded(new DecimalFit(operation, "constant", rounding, false), type, left, right);
        if (known.isPresent()) {
            return known.get();
        }
        boolean proven = whole + scale <= Types.MAX_PRECISION
                && !Digits.mayFade(function, type, List.of(first, second))
                && !(function == Scalar.MOD && Digits.mayClash(first, second));
        if (isCareful() && !proven && scale > 0) {
            return fitted(operation, rounding, scale, left, right);
        }
        if (!fine || rounding > 0) {
            return Nodes.call(function, type, left, right);
        }
        int coarser = Math.min(first.getScale(), second.getScale());
        int share = Math.min(coarser, Math.max(FACTOR_SCALE, FACTORS_SCALE * coarser / exact));
        int leftScale = first.getScale() == coarser ? share : FACTORS_SCALE - share;
        return Nodes.call(function, type, narrowed(left, leftScale), narrowed(right, FACTORS_SCALE - leftScale));
    }

    private boolean isCareful() {
        return scales.care() != DecimalScales.Care.QUICK;
    }

    private static int wholeDigits(Scalar function, RelDataType left, RelDataType right) {
        int first = Types.wholeDigits(left);
        int second = Types.wholeDigits(right);
        return switch (function) {
            case PLUS, MINUS -> Math.max(first, second) + 1;
            case TIMES -> first + second;
            case DIVIDE -> first + right.getScale();
            case MOD -> Math.min(first, second);
            default -> throw new IllegalArgumentException("not arithmetic: " + function);
        };
    }

    /** A failure is left for run time, as it may stand in a branch that is never taken. */
    private static Optional<RexNode> folded(DecimalFit fit, RelDataType type, RexNode left, RexNode right) {
        if (Nodes.isNull(left) || Nodes.isNull(right)) {
            return Optional.of(Nodes.nothing(type));
        }
        if (!Constant.is(left) || !Constant.is(right)) {
            return Optional.empty();
        }
        try {
            BigDecimal value =
                    WideArithmetic.value(fit, (BigDecimal) Nodes.constant(left).orElseThrow(), (BigDecimal)
                            Nodes.constant(right).orElseThrow());
            return Optional.of(
                    WideArithmetic.holds(type, value) ? Constant.of(value, type) : NumberConstants.decimal(value));
        } catch (MullionException later) {
            return Optional.of(
                    later.code() == ErrorCode.OVERFLOW
                            ? Expressions.call(Scalar.FITTED, type, fit.constant(), left, right)
                            : Expressions.call(Scalar.valueOf(fit.operation().name()), type, left, right));
        }
    }

    /** Whether the value has been through a division, so that its last digits are not exact anyway. */
    private boolean isRounded(RexNode value) {
        return Expressions.has(
                value,
                part -> Nodes.kind(part) == Kind.DECIMAL
                        && (averages.contains(part)
                                || Expressions.is(part, Scalar.DIVIDE)
                                || fitOf(part).filter(fit -> fit.scale() > 0).isPresent()));
    }

    private static RexNode narrowed(RexNode factor, int scale) {
        RelDataType type = factor.getType();
        RelDataType narrower = Types.decimal(Types.wholeDigits(type) + scale, scale);
        return Nodes.cast(
                type.getScale() <= scale ? factor : Nodes.like(Scalar.UNROUNDED, factor, Constant.of(scale)), narrower);
    }

    private RexNode fitted(DecimalFit.Operation operation, int rounding, int preferred, RexNode... operands) {
        DecimalFit fit = fit(operation, rounding, List.of(operands));
        return Expressions.call(
                Scalar.FITTED, type(fit, preferred), Each.concat(List.of(fit.constant()), List.of(operands)));
    }

    private RelDataType type(DecimalFit fit, int preferred) {
        return Types.decimal(Types.MAX_PRECISION, scales.scale(fit.site(), preferred));
    }

    private DecimalFit fit(DecimalFit.Operation operation, int rounding, List<RexNode> operands) {
        String site = Integer.toHexString((operation + outline(operands)).hashCode());
        unplaced.add(site);
        return new DecimalFit(operation, site, rounding, scales.span(site).loose());
    }

    /** The same for the same expressions, whatever scales they have been given, so that a key of GROUP BY is still found in the select list. */
    private static String outline(List<RexNode> nodes) {
        return nodes.stream()
                .map(node -> fitOf(node).map(DecimalFit::site).orElseGet(() -> {
                    List<RexNode> operands = Expressions.operands(node);
                    return operands.isEmpty() ? node.toString() : ((RexCall) node).getOperator() + outline(operands);
                }))
                .collect(Collectors.joining(",", "(", ")"));
    }

    private static Optional<DecimalFit> fitOf(RexNode node) {
        return Expressions.scalar(node)
                .filter(Scalar.FITTED::equals)
                .flatMap(_fitted -> Nodes.constant(Expressions.operands(node).get(0)))
                .map(text -> DecimalFit.parse((String) text));
    }
}
