package dev.mullion.engine.plan.place;

import dev.mullion.engine.source.Remote;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.DistinctOn;
import dev.mullion.plan.Each;
import dev.mullion.plan.ExpressionText;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Frame;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.InlineRows;
import dev.mullion.plan.Lateral;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Recursion;
import dev.mullion.plan.Repetition;
import dev.mullion.plan.Scan;
import dev.mullion.plan.Scans;
import dev.mullion.plan.Series;
import dev.mullion.plan.SharedRows;
import dev.mullion.plan.SortKey;
import dev.mullion.plan.SourceTable;
import dev.mullion.plan.Unnesting;
import dev.mullion.plan.WindowCall;
import dev.mullion.plan.Windowing;
import dev.mullion.plan.WorkingRows;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Intersect;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/**
 * One operator in words.
 *
 * @param name its kind, such as Filter
 * @param line its line in a plan, without the row estimate
 */
public record OperatorText(String name, String line) {
    /** Whether it is only there to keep the plan's books: it picks columns, or restores an order. */
    public static boolean isBookkeeping(RelNode node) {
        return Plans.onlyPicks(node) || (node instanceof Ordering ordering && ordering.isImplied() && !ordering.cuts());
    }

    public static OperatorText of(RelNode node) {
        if (node instanceof Remote remote) {
            return remote.isOnCluster() ? named("Cluster", "") : named("Remote", remote.source());
        }
        if (node instanceof Scan scan) {
            SourceTable table = scan.table();
            return named("Scan", table.source() + "." + table.name());
        }
        if (node instanceof InlineRows inline) {
            return inline.name().isEmpty() ? named("Values", "") : named("Scan", inline.name());
        }
        if (node instanceof Series series) {
            return named("Generate", series.text());
        }
        List<String> names = node.getInputs().stream()
                .flatMap(input -> input.getRowType().getFieldNames().stream())
                .toList();
        if (node instanceof Filter filter) {
            return named("Filter", ExpressionText.of(filter.getCondition(), names));
        }
        if (node instanceof Project project) {
            return named("Project", projections(project, names));
        }
        if (node instanceof Ordering ordering) {
            return ordering(ordering, names);
        }
        if (node instanceof Grouping grouping) {
            return grouping(grouping, names);
        }
        if (node instanceof Windowing window) {
            WindowCall call = window.call();
            return call.label().isEmpty()
                    ? named("Window", window(call, names))
                    : new OperatorText("Window", call.label());
        }
        if (node instanceof Join join) {
            String type = join.getJoinType().name().toLowerCase(Locale.ROOT);
            boolean product = join.getJoinType() == JoinRelType.INNER
                    && Expressions.conjuncts(join.getCondition()).isEmpty();
            return named(
                    "Join",
                    product ? "cross" : type + " ON " + ExpressionText.of(join.getCondition(), qualified(join)));
        }
        if (node instanceof Lateral lateral) {
            return named("Lateral", (lateral.isOuter() ? "left " : "") + ExpressionText.of(lateral.call(), names));
        }
        if (node instanceof DistinctOn first) {
            return named(
                    "Distinct",
                    "ON " + columns(first.keys(), names)
                            + (first.order().isEmpty() ? "" : " ORDER BY " + keys(first.order(), names)));
        }
        if (node instanceof Recursion recursion) {
            return named("Recursion", recursion.name() + (recursion.isAll() ? "" : " distinct"));
        }
        if (node instanceof WorkingRows rows) {
            return named("Previous", rows.name());
        }
        if (node instanceof SharedRows use) {
            return named("Shared", use.name());
        }
        if (node instanceof Repetition repetition) {
            return named("Repeat", names.get(repetition.column()) + " times");
        }
        if (node instanceof Unnesting unnesting) {
            return named("Unnest", names.get(unnesting.column()));
        }
        String name = node instanceof Union ? "Union" : node instanceof Intersect ? "Intersect" : "Except";
        return named(name, ((SetOp) node).all ? "all" : "");
    }

    private static OperatorText named(String name, String detail) {
        return new OperatorText(name, (name + " " + detail).strip());
    }

    private static String projections(Project project, List<String> names) {
        return Each.text(project.getNamedProjects(), named -> {
            String text = ExpressionText.of(named.left, names);
            return named.left instanceof RexInputRef ? text : as(text, named.right);
        });
    }

    /** A name that is only the expression's own text says nothing new. */
    private static String as(String text, String name) {
        boolean given =
                !name.isEmpty() && name.chars().allMatch(each -> Character.isLetterOrDigit(each) || each == '_');
        return given && !name.equals(text) ? text + " AS " + name : text;
    }

    private static OperatorText ordering(Ordering ordering, List<String> names) {
        String count =
                ordering.limit().isPresent() ? Long.toString(ordering.limit().getAsLong()) : "ALL";
        String cut = count + (ordering.offset() > 0 ? " OFFSET " + ordering.offset() : "");
        if (ordering.keys().isEmpty() || ordering.isImplied()) {
            return named("Limit", cut);
        }
        return named("Sort", keys(ordering.keys(), names) + (ordering.cuts() ? " LIMIT " + cut : ""));
    }

    private static String keys(List<SortKey> keys, List<String> names) {
        return Each.text(
                keys,
                key -> names.get(key.column())
                        + (key.descending() ? "↓" : "↑")
                        + (key.nullsFirst() ? " NULLS FIRST" : ""));
    }

    private static OperatorText grouping(Grouping grouping, List<String> names) {
        String calls = Each.text(
                grouping.calls(),
                call -> as(call(call.function(), call.distinct(), call.arguments(), names), call.name()));
        String keys = grouping.isPlain()
                ? columns(grouping.keys(), names)
                : Each.text(grouping.sets(), set -> "(" + columns(set, names) + ")");
        return named("Aggregate", (calls + (keys.isEmpty() ? "" : " BY " + keys)).strip());
    }

    private static String window(WindowCall call, List<String> names) {
        List<String> clauses = new ArrayList<>();
        if (!call.partition().isEmpty()) {
            clauses.add("PARTITION BY " + columns(call.partition(), names));
        }
        if (!call.order().isEmpty()) {
            clauses.add("ORDER BY " + keys(call.order(), names));
        }
        boolean byDefault = call.frame().equals(call.order().isEmpty() ? Frame.PARTITION : Frame.THROUGH_PEERS);
        if (!byDefault && call.function().use() != Aggregation.Use.PARTITION) {
            clauses.add(call.frame()
                    .text(bound -> bound.column().isPresent()
                            ? names.get(bound.column().getAsInt())
                            : offset(bound)));
        }
        String function = call(call.function(), call.distinct(), call.arguments(), names);
        return as(
                function + (call.ignoreNulls() ? " IGNORE NULLS" : "") + " OVER (" + String.join(" ", clauses) + ")",
                call.name());
    }

    private static String offset(Frame.Bound bound) {
        return (bound.months() > 0 ? bound.months() + " months " : "")
                + bound.amount().toPlainString();
    }

    private static String call(Aggregation function, boolean distinct, List<RexNode> arguments, List<String> names) {
        if (function == Aggregation.COUNT_ROWS) {
            return "COUNT(*)";
        }
        return arguments.stream()
                .map(argument -> ExpressionText.of(argument, names))
                .collect(Collectors.joining(", ", function + (distinct ? "(DISTINCT " : "("), ")"));
    }

    private static String columns(List<Integer> columns, List<String> names) {
        return Each.text(columns, names::get);
    }

    /** A name that both sides have is told by its side's table, or where that does not tell, as left or right. */
    private static List<String> qualified(Join join) {
        List<String> left = join.getLeft().getRowType().getFieldNames();
        List<String> right = join.getRight().getRowType().getFieldNames();
        Optional<String> first = soleTable(join.getLeft());
        Optional<String> second = soleTable(join.getRight());
        String leftName = first.filter(_name -> !first.equals(second)).orElse("left");
        String rightName = second.filter(_name -> !first.equals(second)).orElse("right");
        return Each.concat(
                Each.map(left, name -> right.contains(name) ? leftName + "." + name : name),
                Each.map(right, name -> left.contains(name) ? rightName + "." + name : name));
    }

    private static Optional<String> soleTable(RelNode side) {
        List<String> tables = Stream.concat(
                        Stream.of(side), Remote.within(side).stream().map(Remote::plan))
                .flatMap(plan -> Scans.within(plan).stream())
                .map(scan -> scan.table().name())
                .distinct()
                .toList();
        return tables.size() == 1 ? Optional.of(tables.get(0)) : Optional.empty();
    }
}
