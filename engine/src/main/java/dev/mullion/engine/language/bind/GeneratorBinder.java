package dev.mullion.engine.language.bind;

import com.google.common.math.LongMath;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.language.function.Functions;
import dev.mullion.engine.language.function.Operand;
import dev.mullion.engine.language.function.Operator;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Series;
import dev.mullion.plan.SortKey;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.Values;
import java.math.BigInteger;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;

/** Binds SERIES and NATURALS, in either language. */
final class GeneratorBinder {
    private static final Pattern DAY = Pattern.compile("\\s*\\d{4}-\\d+-\\d+\\s*");
    private static final Pattern DAY_AND_TIME = Pattern.compile("\\s*\\d{4}-\\d+-\\d+[ T].*");

    private final Environment environment;
    private final Binding binding;
    private final Functions functions;

    GeneratorBinder(Environment environment) {
        this.environment = environment;
        this.binding = environment.binding();
        this.functions = environment.functions();
    }

    Relation bind(SqlNode node) {
        binding.size().addRelation();
        CallSyntax call = node instanceof SqlCall written && CallSyntax.is(written) ? CallSyntax.read(written) : null;
        if (call == null || !call.isPlain() || !Set.of("SERIES", "NATURALS").contains(call.upperName())) {
            throw BindErrors.unsupported(node, "a table function other than SERIES, NATURALS, TUMBLE, HOP and APPENDS");
        }
        List<Operand> operands =
                new ExpressionBinder(new ColumnScope(environment, List.of()), call.upperName()).bind(call.operands());
        if (call.upperName().equals("NATURALS")) {
            if (!operands.isEmpty()) {
                throw ErrorCode.INVALID_ARGUMENT.error("NATURALS takes no arguments; SERIES(lo, hi [, step]) has ends");
            }
            return rows(0, 1, OptionalLong.empty());
        }
        if (operands.size() < 2 || operands.size() > 3) {
            throw ErrorCode.INVALID_ARGUMENT.error(
                    "SERIES takes (lo, hi [, step]), not " + BindErrors.count(operands.size(), "argument"));
        }
        return series(operands);
    }

    /** A series between whole constants as a generator, which is never held whole. Empty for any other call. */
    Optional<Relation> counted(String name, List<Operand> operands) {
        List<Long> numbers = operands.stream()
                .flatMap(operand -> operand instanceof Operand.Typed typed
                                && Types.isNumber(typed.node().getType())
                                && Kind.of(typed.node().getType()).isInteger()
                                && Constant.is(typed.node())
                                && Constant.value(typed.node()) instanceof Number number
                        ? Stream.of(number.longValue())
                        : Stream.empty())
                .toList();
        boolean open = name.equals("RANGE");
        if (!(open || name.equals("GENERATE_SERIES"))
                || numbers.size() != operands.size()
                || numbers.size() < (open ? 1 : 2)
                || numbers.size() > 3
                || (numbers.size() == 3 && numbers.get(2) <= 0)) {
            return Optional.empty();
        }
        long high = numbers.get(numbers.size() == 1 ? 0 : 1);
        return Optional.of(wholeNumbers(
                numbers.size() == 1 ? 0 : numbers.get(0),
                open ? LongMath.saturatedSubtract(high, 1) : high,
                numbers.size() == 3 ? numbers.get(2) : 1));
    }

    private Relation series(List<Operand> operands) {
        RelDataType type = typeOf(operands.subList(0, 2));
        RexNode low = functions.coerce(operands.get(0), type, "SERIES");
        RexNode high = functions.coerce(operands.get(1), type, "SERIES");
        Operand step = step(operands.size() == 3 ? Optional.of(operands.get(2)) : Optional.empty(), type);
        List<RexNode> steps = step instanceof Operand.Interval interval
                ? List.of(interval.months(), interval.days(), interval.micros())
                : List.of(functions.value(step));
        boolean known = Stream.concat(Stream.of(low, high), steps.stream()).allMatch(this::isKnown);
        if (known
                && (steps.stream().anyMatch(part -> sign(part) < 0)
                        || steps.stream().allMatch(part -> sign(part) == 0))) {
            throw ErrorCode.INVALID_ARGUMENT.error(
                    "SERIES needs a positive step, since it rises; for the other order use SORT n DESC");
        }
        if (Kind.of(type).isInteger() && Kind.of(steps.get(0).getType()).isInteger()) {
            return known ? wholeNumbers(whole(low), whole(high), whole(steps.get(0))) : rows(0, 1, OptionalLong.of(0));
        }
        long count = known ? count(low, high, step) : 0;
        Relation places = rows(0, 1, OptionalLong.of(count));
        return places.project(List.of(
                new NamedExpression("n", at(low, step, places.fields().get(0).reference()))));
    }

    private Relation wholeNumbers(long low, long high, long step) {
        BigInteger span = BigInteger.valueOf(high).subtract(BigInteger.valueOf(low));
        BigInteger count = high < low
                ? BigInteger.ZERO
                : span.divide(BigInteger.valueOf(step)).add(BigInteger.ONE);
        if (count.bitLength() >= Long.SIZE) {
            throw tooLong();
        }
        return rows(low, step, OptionalLong.of(count.longValue()));
    }

    /** Counts by trying the very expression that gives the rows, so that months and time zones need no arithmetic of their own. */
    private long count(RexNode low, RexNode high, Operand step) {
        if (Kind.of(low.getType()) == Kind.TIME) {
            // A time wraps at midnight, so a later row could come back into the range.
            long span = ChronoUnit.MICROS.between((LocalTime) value(low), (LocalTime) value(high));
            return span < 0 ? 0 : span / whole(functions.value(step)) + 1;
        }
        LongPredicate within = place -> isAtMost(at(low, step, Constant.of(place)), high);
        if (within.test(Long.MAX_VALUE - 1)) {
            throw tooLong();
        }
        long inside = -1;
        long outside = Long.MAX_VALUE - 1;
        while (outside - inside > 1) {
            long middle = inside + (outside - inside) / 2;
            if (within.test(middle)) {
                inside = middle;
            } else {
                outside = middle;
            }
        }
        return outside;
    }

    private RexNode at(RexNode low, Operand step, RexNode place) {
        Operand distance = functions.apply(Operator.TIMES, step, Operand.of(place));
        return functions.value(functions.apply(Operator.PLUS, Operand.of(low), distance));
    }

    /** A value that was not folded lies outside the range of its type. */
    private boolean isAtMost(RexNode row, RexNode high) {
        if (!Constant.is(row)) {
            return false;
        }
        Operand end = Operand.of(high);
        RelDataType common = functions.commonType(List.of(Operand.of(row), end), "SERIES");
        RexNode left = functions.coerce(Operand.of(row), common, "SERIES");
        return Constant.is(left) && Values.compare(value(left), value(functions.coerce(end, common, "SERIES"))) <= 0;
    }

    /** Quoted ends with nothing typed beside them are read as what they look like. */
    private RelDataType typeOf(List<Operand> ends) {
        if (ends.stream().allMatch(PlanConstants::isUntyped)) {
            List<String> texts = ends.stream()
                    .flatMap(end -> Operand.literalText(end).stream())
                    .toList();
            if (texts.stream().anyMatch(DAY_AND_TIME.asMatchPredicate())) {
                return Types.TIMESTAMP;
            }
            if (texts.stream().anyMatch(DAY.asMatchPredicate())) {
                return Types.DATE;
            }
            return texts.stream().anyMatch(text -> text.contains(":")) ? Types.TIME : Types.BIGINT;
        }
        RelDataType type = functions.commonType(ends, "SERIES");
        Kind kind = Kind.of(type);
        if (kind == Kind.BOOLEAN || kind.carrier() == Carrier.TEXT || kind == Kind.BINARY || Types.isInterval(type)) {
            throw ErrorCode.TYPE_MISMATCH.error("SERIES takes numbers, dates or times, not " + Types.name(type));
        }
        return kind == Kind.REAL ? Types.DOUBLE : type;
    }

    private Operand step(Optional<Operand> given, RelDataType type) {
        Kind kind = Kind.of(type);
        if (kind.isNumber()) {
            Operand step = given.orElse(Operand.of(Constant.of(1)));
            RexNode number = PlanConstants.isUntyped(step) ? functions.coerce(step, type, "SERIES") : null;
            boolean typedNumber = number == null
                    && !(step instanceof Operand.Interval)
                    && Types.isNumber(functions.value(step).getType());
            if (number == null && !typedNumber) {
                throw ErrorCode.TYPE_MISMATCH.error("a SERIES of numbers needs a number as its step");
            }
            return number == null ? step : Operand.of(number);
        }
        if (given.isEmpty()) {
            if (kind == Kind.TIME) {
                throw ErrorCode.INVALID_ARGUMENT.error("a SERIES of times of day needs a step, such as '15 minutes'");
            }
            return Operand.Interval.of(0, 1, 0);
        }
        Operand step = given.get();
        boolean days = kind == Kind.DATE
                && step instanceof Operand.Typed typed
                && Types.isNumber(typed.node().getType())
                && Kind.of(typed.node().getType()).isInteger();
        return days ? functions.interval(step, "day") : binding.constants().interval(step, "SERIES's step");
    }

    /** False only while the parameters have no values. */
    private boolean isKnown(RexNode node) {
        Optional<Object> value = binding.constants().value(node, "each argument of SERIES");
        if (value.filter(end -> Values.isInfinite(end) || (end instanceof Double number && !Double.isFinite(number)))
                .isPresent()) {
            throw ErrorCode.INVALID_ARGUMENT.error(
                    "SERIES needs finite arguments; NATURALS() is the endless generator");
        }
        return value.isPresent();
    }

    private Relation rows(long first, long step, OptionalLong count) {
        Series series = new Series(binding.cluster(), first, step, count);
        return new Relation(series, Relation.of(series, List.of("n")).fields(), List.of(SortKey.ascending(0)), true);
    }

    private static Object value(RexNode constant) {
        return Objects.requireNonNull(Constant.value(constant));
    }

    private static long whole(RexNode constant) {
        return ((Number) value(constant)).longValue();
    }

    private static double sign(RexNode constant) {
        return Math.signum(((Number) value(constant)).doubleValue());
    }

    private static MullionException tooLong() {
        return ErrorCode.LIMIT_EXCEEDED.error("a SERIES has at most " + Long.MAX_VALUE + " rows");
    }
}
