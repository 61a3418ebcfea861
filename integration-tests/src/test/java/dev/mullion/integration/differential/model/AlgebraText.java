package dev.mullion.integration.differential.model;

import dev.mullion.integration.differential.model.Expression.Column;
import dev.mullion.integration.differential.model.Frame.Side;
import dev.mullion.integration.differential.model.Measure.Name;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Writes steps over one table in the algebra, where it has an operator for each. */
final class AlgebraText {
    private static final Set<Name> ROLLING = Set.of(
            Name.COUNT_ROWS,
            Name.SUM,
            Name.AVG,
            Name.MIN,
            Name.MAX,
            Name.RANGE,
            Name.VAR_POP,
            Name.VAR_SAMP,
            Name.STDDEV_POP,
            Name.STDDEV_SAMP,
            Name.EWMA,
            Name.EWMVAR);

    private final String source;
    private final Map<String, String> names = new HashMap<>();
    private final ExpressionText writer = new ExpressionText(names, rows -> {
        throw new IllegalArgumentException("the algebra has no subqueries");
    });

    private AlgebraText(String source) {
        this.source = source;
    }

    static Optional<String> of(Relation relation, String source) {
        return Parts.within(relation).anyMatch(AlgebraText::isOnlySql)
                ? Optional.empty()
                : new AlgebraText(source).write(relation).map(text -> "query { " + text + " }");
    }

    private static boolean isOnlySql(Object part) {
        boolean truncates = part instanceof Expression.Call call
                && call.operation() == Operation.DIVIDE
                && call.type().isInteger();
        // The algebra has another use for the arrow.
        return truncates
                || part == Operation.MEMBER
                || part == Operation.MEMBER_TEXT
                || part instanceof Expression.Exists
                || part instanceof Expression.Quantified
                || part instanceof Expression.Single;
    }

    private Optional<String> write(Relation relation) {
        if (relation instanceof Relation.Stored stored) {
            stored.columns()
                    .forEach(column -> names.put(
                            column.name(),
                            column.name().substring(stored.alias().length() + 1)));
            return Optional.of(source + "." + stored.table().tableName());
        }
        if (!(relation instanceof Relation.Step step)) {
            return Optional.empty();
        }
        Optional<String> input = write(step.input());
        step.columns().forEach(column -> names.putIfAbsent(column.name(), column.name()));
        return input.flatMap(text -> step(step, " (" + text + ")"));
    }

    private Optional<String> step(Relation.Step step, String input) {
        if (step instanceof Relation.Where where) {
            return Optional.of("σ " + writer.of(where.condition()) + input);
        }
        if (step instanceof Relation.Extended extended) {
            return Optional.of("π " + writer.list(step.input().columns()) + ", " + writer.of(extended.value()) + " -> "
                    + extended.name() + input);
        }
        if (step instanceof Relation.Windowed windowed) {
            return function(windowed)
                    .map(function -> function + " SORT " + writer.keys(windowed.order()) + per(windowed.partition())
                            + " AS " + windowed.name() + input);
        }
        if (step instanceof Relation.Top top) {
            return Optional.of("TOP " + top.count() + " " + writer.keys(top.order()) + per(top.partition()) + input);
        }
        if (step instanceof Relation.Chosen chosen) {
            String projected = "PROJECT " + writer.list(chosen.columns()) + input;
            return Optional.of(chosen.distinct() ? "δ (" + projected + ")" : projected);
        }
        if (step instanceof Relation.Sorted sorted && !sorted.order().isEmpty()) {
            String ordered = "τ " + writer.keys(sorted.order()) + input;
            String offset = sorted.offset().map(skipped -> skipped + ", ").orElse("");
            return sorted.limit()
                    .map(limit -> "λ " + offset + limit + " (" + ordered + ")")
                    .or(() -> Optional.of(ordered).filter(text -> offset.isEmpty()));
        }
        return Optional.empty();
    }

    private Optional<String> function(Relation.Windowed step) {
        Measure measure = step.measure();
        if (step.order().isEmpty()
                || measure.distinct()
                || measure.ignoreNulls()
                || measure.filter().isPresent()) {
            return Optional.empty();
        }
        if (measure.ignoresFrame()) {
            return Optional.of("WINDOW " + writer.of(measure));
        }
        return step.frame()
                .filter(frame -> frame.unit() == Frame.Unit.ROWS && frame.exclusion() == Frame.Exclusion.NO_OTHERS)
                .flatMap(frame -> framed(measure, frame.start(), frame.end().side()));
    }

    private Optional<String> framed(Measure measure, Frame.Bound start, Side end) {
        boolean all = start.side() == Side.UNBOUNDED_PRECEDING;
        if (measure.name() == Name.FIRST_VALUE || measure.name() == Name.LAST_VALUE) {
            return Optional.of("WINDOW " + writer.of(measure)).filter(text -> all && end == Side.UNBOUNDED_FOLLOWING);
        }
        if (!ROLLING.contains(measure.name()) || end != Side.CURRENT_ROW) {
            return Optional.empty();
        }
        int before = start.side() == Side.PRECEDING ? ((BigDecimal) start.offset()).intValueExact() : 0;
        // In ROLLING, the plain names are the population forms.
        String call = writer.of(measure).replaceFirst("^VAR_POP", "VARIANCE").replaceFirst("^STDDEV_POP", "STDDEV");
        return Optional.of("ROLLING " + call + " OVER " + (all ? "ALL" : before + 1) + " ROWS");
    }

    private String per(List<Column> partition) {
        return partition.isEmpty() ? "" : " PER " + writer.list(partition);
    }
}
