package dev.mullion.dialects.write;

import dev.mullion.dialects.capability.Clause;
import dev.mullion.dialects.capability.Feature;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.dialects.capability.Sql;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Frame;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.WindowCall;
import dev.mullion.plan.Windowing;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;

/** Writes a window function with its OVER clause. */
record WindowWriter(PlanWriter plans, Speller speller) {

    private static final BigDecimal MAX_USUAL_OFFSET = BigDecimal.valueOf(2_000_000_000);

    Select write(Windowing windowing) {
        WindowCall call = windowing.call();
        requireClauses(call);

        Select input = plans.write(windowing.getInput());
        boolean wrap = input.grouped
                || (input.windowed && !speller.dialect().takesSeveralWindows())
                || input.isCut()
                || input.any(call.keys(), Term::isFixed)
                || input.any(
                        call.distinct() ? call.inputs() : call.keys(),
                        key -> !speller.dialect().takesRepeatedKey(speller.compared(key)))
                || input.any(
                        call.inputs(),
                        term -> term.isCostly() || term.has(Term.Trait.WINDOW) || term.has(Term.Trait.OUTER));
        Select select = wrap ? plans.wrap(input) : input;

        Term result = call.function() == Aggregation.RANGE
                ? range(call, select.items)
                : function(call.function(), call, select.items);
        select.items = Each.concat(select.items, List.of(result));
        select.orderBy = List.of();
        select.windowed = true;
        return select;
    }

    private Term range(WindowCall call, List<Term> columns) {
        List<Term> ends = List.of(function(Aggregation.MAX, call, columns), function(Aggregation.MIN, call, columns));
        RelDataType type = call.arguments().get(0).getType();
        return new ExpressionWriter(plans, ends)
                .write(Expressions.call(Scalar.MINUS, call.type(), new RexInputRef(0, type), new RexInputRef(1, type)));
    }

    /** A function of the call's arguments over the call's window. */
    private Term function(Aggregation wanted, WindowCall call, List<Term> columns) {
        Map<String, String> parts = Map.of(
                "over", " OVER (" + window(call, columns) + ")", "nulls", call.ignoreNulls() ? " IGNORE NULLS" : "");
        return new AggregateWriter(plans, columns, call.distinct(), Optional.of(call.frame()), parts)
                .write(wanted, call.arguments());
    }

    private void requireClauses(WindowCall call) {
        speller.require(Clause.WINDOWS);
        speller.require(Feature.OfWindow.of(call));
        Frame frame = call.frame();
        Refusal.on(speller.dialect().objectionTo(frame));
        requireIf(call.distinct(), Clause.DISTINCT_WINDOW);
        requireIf(call.ignoreNulls(), Clause.IGNORE_NULLS);
        requireIf(frame.unit() == Frame.Unit.GROUPS, Clause.GROUPS_FRAME);
        requireIf(frame.exclusion() != Frame.Exclusion.NONE, Clause.FRAME_EXCLUSION);
        requireIf(isUnusual(call), Clause.UNUSUAL_FRAME);
        requireIf(call.computesOffset(), Clause.COMPUTED_OFFSET);
        requireIf(!frame.inputs().isEmpty(), Clause.COMPUTED_FRAME);
    }

    private void requireIf(boolean used, Clause clause) {
        if (used) {
            speller.require(clause);
        }
    }

    private static boolean isUnusual(WindowCall call) {
        Frame frame = call.frame();
        if (call.order().isEmpty()) {
            return !call.function().aggregates() || !frame.equals(Frame.PARTITION);
        }
        return frame.unit() != Frame.Unit.RANGE
                && frame.start().amount().max(frame.end().amount()).compareTo(MAX_USUAL_OFFSET) > 0;
    }

    private String window(WindowCall call, List<Term> columns) {
        List<String> clauses = new ArrayList<>();
        if (!call.partition().isEmpty()) {
            clauses.add(call.partition().stream()
                    .map(key -> speller.equalityKey(speller.compared(columns.get(key))))
                    .distinct()
                    .collect(Collectors.joining(", ", "PARTITION BY ", "")));
        }
        Frame frame = call.frame();
        List<String> order = speller.orderBy(call.order(), columns);
        if (frame.unit() == Frame.Unit.RANGE && frame.hasOffset() && order.size() > 1) {
            throw new Refusal(speller.dialect().title()
                    + " needs a second sort key to place NULLs, and a RANGE offset allows only one");
        }
        if (!order.isEmpty()) {
            clauses.add("ORDER BY " + String.join(", ", order));
        }
        boolean implied = order.isEmpty() && frame.equals(Frame.PARTITION);
        if (!implied && call.function().use() != Aggregation.Use.PARTITION) {
            clauses.add(frame.text(bound -> offset(bound, call, columns)));
        }
        return String.join(" ", clauses);
    }

    private String offset(Frame.Bound bound, WindowCall call, List<Term> columns) {
        BigDecimal amount = bound.amount();
        Optional<Sql> computed = bound.column().stream()
                .mapToObj(columns::get)
                .map(speller::value)
                .findAny();
        if (call.frame().unit() != Frame.Unit.RANGE) {
            // No partition is this long, and the source can add it to a row's position without overflow.
            return computed.map(Sql::text)
                    .orElse(amount.min(BigDecimal.valueOf(Long.MAX_VALUE / 4))
                            .toBigInteger()
                            .toString());
        }
        Sql key = speller.compared(columns.get(call.order().get(0).column()));
        Feature feature = new Feature.OfRange(key.kind());
        speller.require(feature);
        List<Sql> operands = key.kind().isNumber()
                ? List.of(key, computed.orElseGet(() -> distance(amount, key)))
                : List.of(
                        key,
                        speller.literal(bound.months(), Types.INTEGER),
                        computed.orElseGet(() -> speller.literal(amount.longValueExact(), Types.BIGINT)));
        return speller.spell(
                feature, new SpelledCall(speller, operands, key.type(), Optional.of(call.frame()), false, Map.of()));
    }

    /** The offset as a constant of the key's kind, or of a wider one if it must be. */
    private Sql distance(BigDecimal amount, Sql key) {
        if (key.kind().isFloating()) {
            return speller.literal(amount.doubleValue(), Types.DOUBLE);
        }
        BigDecimal scaled = amount.setScale(Types.scale(key.type()), RoundingMode.DOWN);
        int bits = scaled.unscaledValue().bitLength();
        if (key.kind() == Kind.INTEGER && bits < Integer.SIZE) {
            return speller.literal(scaled.intValueExact(), Types.INTEGER);
        }
        return key.kind().isInteger() && bits < Long.SIZE
                ? speller.literal(scaled.longValueExact(), Types.BIGINT)
                : speller.literal(scaled, Types.decimal(scaled.precision(), scaled.scale()));
    }
}
