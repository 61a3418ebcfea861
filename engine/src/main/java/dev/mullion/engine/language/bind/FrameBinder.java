package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.language.function.Functions;
import dev.mullion.engine.language.function.Operand;
import dev.mullion.engine.language.function.Operator;
import dev.mullion.engine.language.parse.Syntax;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Frame;
import dev.mullion.plan.Frame.Bound;
import dev.mullion.plan.Frame.Exclusion;
import dev.mullion.plan.Frame.Side;
import dev.mullion.plan.Frame.Unit;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlWindow;
import org.jspecify.annotations.Nullable;

/** Binds a frame clause. A RANGE offset is measured in the sort key, which is widened until it can hold the offset. */
final class FrameBinder {
    /** A frame, the sort keys that it is measured in, and its computed offsets. */
    record Framed(Frame frame, List<SortTerm> order, List<RexNode> offsets) {}

    private static final String OFFSET = "a frame's offset";
    private static final BigDecimal MICROS_PER_DAY = BigDecimal.valueOf(86_400_000_000L);
    /** More rows than any partition has, and few enough that a database can add a row number to it. */
    private static final long FARTHEST_ROW = 1_000_000_000_000_000L;
    /** Ten thousand years, which reaches from any date that can be written to any other. */
    private static final int FARTHEST_MONTHS = 120_000;

    private static final BigDecimal FARTHEST_MICROS = MICROS_PER_DAY.multiply(BigDecimal.valueOf(3_660_000));

    private final ExpressionBinder binder;
    private final Functions functions;
    private final PlanConstants constants;
    private final List<RexNode> offsets = new ArrayList<>();

    FrameBinder(ExpressionBinder binder) {
        this.binder = binder.part(OFFSET, ExpressionPlace.Allows.AGGREGATES);
        this.functions = binder.functions();
        this.constants = binder.environment().binding().constants();
    }

    Framed bind(SqlWindow window, List<SortTerm> order) {
        Unit unit = unit(window);
        if (unit == Unit.GROUPS && order.isEmpty()) {
            throw ErrorCode.INVALID_WINDOW.error("a GROUPS frame needs an ORDER BY");
        }
        // A lone bound is the start, though the parser files a lone FOLLOWING as the end.
        boolean lone = window.getLowerBound() == null;
        Bound start = bound(lone ? window.getUpperBound() : window.getLowerBound(), unit, order);
        Bound end = lone ? Bound.CURRENT : bound(window.getUpperBound(), unit, order);
        if (start.side() == Side.UNBOUNDED_FOLLOWING
                || end.side() == Side.UNBOUNDED_PRECEDING
                || start.side().compareTo(end.side()) > 0) {
            throw ErrorCode.INVALID_WINDOW.error("a frame cannot run from " + words(start) + " to " + words(end));
        }
        Exclusion exclusion = exclusion(window.getExclude());
        Frame frame = new Frame(unit, start, end, exclusion);
        if (frame.hasOffset()) {
            return new Framed(
                    frame,
                    unit == Unit.RANGE
                            ? List.of(order.get(0)
                                    .with(widened(measured(order.get(0).value(), frame))))
                            : order,
                    offsets);
        }
        boolean whole =
                (start.equals(Bound.FIRST) && end.equals(Bound.LAST)) || (unit == Unit.RANGE && order.isEmpty());
        if (whole && exclusion == Exclusion.NONE) {
            return new Framed(Frame.PARTITION, order, offsets);
        }
        // With no offset GROUPS says the same as RANGE, which more databases know.
        return new Framed(unit == Unit.GROUPS ? new Frame(Unit.RANGE, start, end, exclusion) : frame, order, offsets);
    }

    private static Unit unit(SqlWindow window) {
        if (window.isRows()) {
            return Unit.ROWS;
        }
        return Syntax.isGroups(window) ? Unit.GROUPS : Unit.RANGE;
    }

    private static Exclusion exclusion(SqlLiteral exclude) {
        if (SqlWindow.isExcludeCurrentRow(exclude)) {
            return Exclusion.CURRENT_ROW;
        }
        if (SqlWindow.isExcludeGroup(exclude)) {
            return Exclusion.GROUP;
        }
        return SqlWindow.isExcludeTies(exclude) ? Exclusion.TIES : Exclusion.NONE;
    }

    private Bound bound(@Nullable SqlNode node, Unit unit, List<SortTerm> order) {
        if (node == null || SqlWindow.isCurrentRow(node)) {
            return Bound.CURRENT;
        }
        if (!(node instanceof SqlCall call)) {
            return SqlWindow.isUnboundedPreceding(node) ? Bound.FIRST : Bound.LAST;
        }
        Side side = call.getKind() == SqlKind.PRECEDING ? Side.PRECEDING : Side.FOLLOWING;
        return BindErrors.placed(call.<SqlNode>operand(0), () -> {
            Operand offset = binder.bind(call.<SqlNode>operand(0));
            if (unit != Unit.RANGE && constants.isComputed(offset)) {
                return computed(side, binder.formulas().call("_ROW_COUNT", offset));
            }
            if (unit != Unit.RANGE) {
                long count = Math.min(constants.whole(offset, 0, OFFSET), FARTHEST_ROW);
                return new Bound(side, BigDecimal.valueOf(count), 0);
            }
            if (order.size() != 1) {
                throw ErrorCode.INVALID_WINDOW.error("a RANGE frame with an offset needs exactly one ORDER BY key");
            }
            return distance(side, offset, order.get(0).value().getType());
        });
    }

    private Bound distance(Side side, Operand offset, RelDataType key) {
        Kind kind = Kind.of(key);
        if (Types.isNumber(key) && constants.isComputed(offset)) {
            return computed(side, functions.apply(Operator.UNARY_PLUS, offset));
        }
        if (Types.isNumber(key)) {
            BigDecimal amount = constants.number(offset, key, OFFSET).stripTrailingZeros();
            return new Bound(side, notNegative(amount.setScale(Math.max(0, amount.scale()))), 0);
        }
        if (kind == Kind.BOOLEAN || kind == Kind.BINARY || (kind.carrier() == Carrier.TEXT && kind != Kind.INTERVAL)) {
            throw ErrorCode.TYPE_MISMATCH.error(
                    "a RANGE frame with an offset needs a key that is a number or a time, not " + Types.name(key));
        }
        if (constants.isComputed(offset)) {
            return computed(side, binder.formulas().call("_FRAME_MICROS", offset));
        }
        Operand.Interval written = interval(offset, key);
        Operand.Interval interval = Types.isInterval(key)
                ? new Operand.Interval(Constant.of(0), Constant.of(0), functions.length(written))
                : written;
        BigDecimal micros = part(interval.days()).multiply(MICROS_PER_DAY).add(part(interval.micros()));
        int months = notNegative(part(interval.months())).intValueExact();
        if (months > FARTHEST_MONTHS || micros.compareTo(FARTHEST_MICROS) > 0) {
            throw ErrorCode.INVALID_ARGUMENT.error(OFFSET + " must be at most 10000 years");
        }
        return new Bound(side, notNegative(micros), months);
    }

    private Bound computed(Side side, Operand offset) {
        offsets.add(functions.value(binder.formulas().call("_FRAME_OFFSET", offset)));
        return new Bound(side, BigDecimal.ZERO, 0, OptionalInt.of(offsets.size() - 1));
    }

    /** A number as the one type that it and the computed offsets are given. */
    private RexNode widened(RexNode key) {
        if (offsets.isEmpty() || !Types.isNumber(key.getType())) {
            return key;
        }
        RelDataType type = functions.commonType(Each.map(Each.concat(offsets, List.of(key)), Operand::of), OFFSET);
        offsets.replaceAll(offset -> functions.coerce(Operand.of(offset), type, OFFSET));
        return functions.coerce(Operand.of(key), type, OFFSET);
    }

    private Operand.Interval interval(Operand offset, RelDataType key) {
        if (offset instanceof Operand.Interval interval) {
            return interval;
        }
        Optional<String> text = Operand.literalText(offset);
        if (text.isPresent()) {
            return Functions.interval(text.get());
        }
        RexNode value = functions.value(offset);
        if (constants.value(value, OFFSET).isPresent() && !Types.isDuration(value.getType())) {
            throw ErrorCode.TYPE_MISMATCH.error("over a " + Types.name(key) + " key, " + OFFSET
                    + " must be an interval, such as INTERVAL '1' HOUR");
        }
        return new Operand.Interval(Constant.of(0), Constant.of(0), value);
    }

    private BigDecimal part(RexNode part) {
        return BigDecimal.valueOf(((Number) constants.value(part, OFFSET).orElse(0)).longValue());
    }

    /** The key in a type that the frame's offsets can be added to. Its order, and its ties, stay the same. */
    private RexNode measured(RexNode key, Frame frame) {
        RelDataType type = key.getType();
        boolean months = frame.start().months() > 0 || frame.end().months() > 0;
        if (months && Kind.of(type) == Kind.TIME) {
            throw ErrorCode.INVALID_WINDOW.error("months cannot be counted in a " + Types.name(type) + " key");
        }
        return switch (Carrier.of(type)) {
            case INTEGER, BIGINT, DECIMAL -> exact(key, frame);
            // As it is shown, since 0.3 would widen to more than the offset 0.3.
            case REAL -> Expressions.cast(Expressions.cast(key, Types.TEXT), Types.DOUBLE);
            case TEXT -> functions.length(Operand.of(key));
            case DATE -> Expressions.cast(key, Types.TIMESTAMP);
            case TIME ->
                Expressions.call(Scalar.MICROS_BETWEEN, Types.BIGINT, key, Constant.of(LocalTime.MIDNIGHT, Types.TIME));
            case INSTANT -> months ? wallClock(key) : key;
            case DOUBLE, TIMESTAMP, BOOLEAN, BINARY -> key;
        };
    }

    private static RexNode exact(RexNode key, Frame frame) {
        RelDataType type = key.getType();
        int scale =
                Math.max(frame.start().amount().scale(), frame.end().amount().scale());
        if (scale > Types.scale(type)) {
            return Expressions.cast(key, Types.decimal(Types.wholeDigits(type) + scale, scale));
        }
        return key;
    }

    private RexNode wallClock(RexNode instant) {
        ZoneId zone = binder.environment().binding().context().zone();
        if (!zone.getRules().isFixedOffset()) {
            throw ErrorCode.UNSUPPORTED.error("a frame in months needs wall-clock times, whose order in " + zone
                    + " is not that of the instants; order by the key cast to TIMESTAMP");
        }
        return functions.value(functions.cast(Operand.of(instant), Types.TIMESTAMP));
    }

    private static BigDecimal notNegative(BigDecimal amount) {
        if (amount.signum() < 0) {
            throw ErrorCode.INVALID_ARGUMENT.error(OFFSET + " cannot be negative");
        }
        return amount;
    }

    private static String words(Bound bound) {
        return (bound.hasOffset() ? "n " : "") + bound.side().name().replace('_', ' ');
    }
}
