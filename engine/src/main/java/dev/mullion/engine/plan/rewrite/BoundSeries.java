package dev.mullion.engine.plan.rewrite;

import dev.mullion.engine.plan.rule.Rule;
import dev.mullion.engine.plan.rule.RuleTrace;
import dev.mullion.plan.Constant;
import dev.mullion.plan.ExpressionText;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Series;
import dev.mullion.plan.SortKey;
import dev.mullion.plan.WindowCall;
import dev.mullion.plan.Windowing;
import dev.mullion.plan.type.Kind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/**
 * SERIES-001: a comparison of a generator's column with a constant becomes an end of the generator, which is how a
 * filter makes an endless one finite.
 *
 * <p>The filter stays, so an end may be loose. An upper end also passes a window that looks only back along that
 * column, since the rows that it cuts off are in no earlier row's frame. A lower end must not.
 */
final class BoundSeries extends Rule<Filter> {
    private static final BigDecimal GREATEST = BigDecimal.valueOf(Long.MAX_VALUE);

    /** The column is at most, or at least, this whole number. */
    private record End(int column, boolean upper, BigDecimal value) {}

    BoundSeries() {
        super("SERIES-001", Filter.class);
    }

    @Override
    protected Optional<RelNode> apply(Filter filter, RuleTrace trace) {
        RelNode input = filter.getInput();
        for (RexNode conjunct : Expressions.conjuncts(filter.getCondition())) {
            for (End end : ends(conjunct)) {
                RelNode cut = cut(input, end);
                if (!cut.equals(input)) {
                    trace.record(
                            code(), () -> "made " + ExpressionText.of(conjunct, filter) + " an end of the generator");
                }
                input = cut;
            }
        }
        return input.equals(filter.getInput())
                ? Optional.empty()
                : Optional.of(Plans.withInputs(filter, List.of(input)));
    }

    private static RelNode cut(RelNode node, End end) {
        if (node instanceof Series series) {
            return cut(series, end);
        }
        int column = end.column();
        if (node instanceof Project project) {
            if (!(project.getProjects().get(column) instanceof RexInputRef reference)) {
                return node;
            }
            column = reference.getIndex();
        } else if (!(node instanceof Filter) && !(node instanceof Windowing window && passes(end, window.call()))) {
            return node;
        }
        return Plans.withInputs(node, List.of(cut(node.getInput(0), new End(column, end.upper(), end.value()))));
    }

    private static boolean passes(End end, WindowCall call) {
        return end.upper()
                && call.frame().isTrailing()
                && call.leadingKey().equals(Optional.of(SortKey.ascending(end.column())));
    }

    private static Series cut(Series series, End end) {
        BigDecimal steps = end.value()
                .min(GREATEST)
                .subtract(BigDecimal.valueOf(series.first()))
                .divide(BigDecimal.valueOf(series.step()), 0, end.upper() ? RoundingMode.FLOOR : RoundingMode.CEILING);
        long count = series.count().orElse(Long.MAX_VALUE);
        long rows = (end.upper() ? steps.add(BigDecimal.ONE) : steps)
                .max(BigDecimal.ZERO)
                .min(BigDecimal.valueOf(count))
                .longValueExact();
        if (end.upper()) {
            return rows == count && !series.isEndless() ? series : series.from(0, OptionalLong.of(rows));
        }
        return rows == 0
                ? series
                : series.from(rows, series.isEndless() ? OptionalLong.empty() : OptionalLong.of(count - rows));
    }

    private static List<End> ends(RexNode conjunct) {
        List<RexNode> operands = Expressions.operands(conjunct);
        Optional<Form> form = Expressions.form(conjunct)
                .filter(each -> each == Form.IN || each.comparison().isPresent());
        if (form.isEmpty()) {
            return List.of();
        }
        return form.get() != Form.IN && Constant.is(operands.get(0))
                ? ends(operands.get(1), form.get().mirrored(), operands.subList(0, 1))
                : ends(operands.get(0), form.get(), operands.subList(1, operands.size()));
    }

    private static List<End> ends(RexNode subject, Form form, List<RexNode> others) {
        List<BigDecimal> values = others.stream()
                .flatMap(other -> number(other).stream())
                .sorted()
                .toList();
        boolean widened = Expressions.is(subject, Form.CAST)
                && Set.of(Kind.DECIMAL, Kind.DOUBLE).contains(Kind.of(subject.getType()));
        RexNode bare = widened ? Expressions.operands(subject).get(0) : subject;
        if (!(bare instanceof RexInputRef column) || values.size() < others.size()) {
            return List.of();
        }
        BigDecimal least = values.get(0);
        BigDecimal greatest = values.get(values.size() - 1);
        List<End> ends = new ArrayList<>();
        if (Set.of(Form.EQUALS, Form.IN, Form.LESS, Form.LESS_OR_EQUAL).contains(form)) {
            BigDecimal below = greatest.setScale(0, RoundingMode.CEILING).subtract(BigDecimal.ONE);
            ends.add(new End(column.getIndex(), true, form == Form.LESS ? below : greatest));
        }
        if (Set.of(Form.EQUALS, Form.IN, Form.GREATER, Form.GREATER_OR_EQUAL).contains(form)) {
            ends.add(new End(column.getIndex(), false, least));
        }
        return ends;
    }

    /** From 2^53 on, several whole numbers are one double. */
    private static Optional<BigDecimal> number(RexNode node) {
        Object value = Constant.is(node) ? Constant.value(node) : null;
        if (value instanceof Double floating) {
            return Math.abs(floating) < 0x1p53 ? Optional.of(new BigDecimal(floating)) : Optional.empty();
        }
        return value instanceof Number number && !(value instanceof Float)
                ? Optional.of(new BigDecimal(number.toString()))
                : Optional.empty();
    }
}
