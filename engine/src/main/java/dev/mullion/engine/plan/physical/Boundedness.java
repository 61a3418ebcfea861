package dev.mullion.engine.plan.physical;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.plan.place.RollingWindows;
import dev.mullion.plan.DistinctOn;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.Lateral;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Recursion;
import dev.mullion.plan.Series;
import dev.mullion.plan.Subquery;
import dev.mullion.plan.WindowCall;
import dev.mullion.plan.Windowing;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;

/** Refuses, before anything runs, an operator that would wait for the end of an input that has none. */
public final class Boundedness {
    private static final String BOUND_IT =
            "; bound the input first, with a limit (λ 1000, LIMIT 1000) or a filter such as n < 1000";

    private Boundedness() {}

    /** Checks a rewritten plan. */
    public static void check(RelNode plan) {
        if (!Plans.has(plan, node -> node instanceof Series series && series.isEndless())) {
            return;
        }
        for (RelNode node : Plans.operators(plan)) {
            boolean readsEndless = node.getInputs().stream()
                    .anyMatch(input -> RowFlow.of(input).endless());
            if ((readsEndless && Plans.isCorrelated(node))
                    || Subquery.within(node).stream()
                            .anyMatch(subquery -> RowFlow.of(subquery.plan()).endless())) {
                throw refusal("a subquery", "", BOUND_IT);
            }
            if (readsEndless && RowFlow.of(node).generator().isEmpty()) {
                throw node instanceof Windowing window ? refusal(window) : refusal(name(node), "", BOUND_IT);
            }
        }
    }

    public static boolean isEndless(RelNode plan) {
        return RowFlow.of(plan).endless();
    }

    /** Refuses a plan that never ends on behalf of something that reads all its rows. */
    public static void requireEnd(RelNode plan, String reader) {
        if (RowFlow.of(plan).endless()) {
            throw refusal(reader, "", BOUND_IT);
        }
    }

    private static MullionException refusal(Windowing window) {
        WindowCall call = window.call();
        String name =
                call.label().isEmpty() ? "the window " + call.function() + " (" + call.name() + ")" : call.label();
        if (!call.function().aggregates() || call.distinct() || !RollingWindows.knowsFunction(call)) {
            return refusal(name, ": only the aggregates of ROLLING stream, and without DISTINCT", BOUND_IT);
        }
        if (!call.frame().isTrailing()) {
            return refusal(
                    name,
                    ": only a frame of the row and a fixed number before it streams",
                    "; use OVER n ROWS, or" + BOUND_IT.substring(1));
        }
        return refusal(
                name, ": the rows do not arrive in that order", "; sort by n ascending, or" + BOUND_IT.substring(1));
    }

    private static String name(RelNode node) {
        if (node instanceof Ordering) {
            return "a SORT that the input does not already have";
        }
        if (node instanceof Grouping grouping) {
            return grouping.calls().isEmpty() ? "DISTINCT" : "GROUP (an aggregate)";
        }
        if (node instanceof Filter || node instanceof Project) {
            return "an expression with a subquery";
        }
        if (node instanceof SetOp operation) {
            return operation.kind.name();
        }
        if (node instanceof DistinctOn || node instanceof Recursion) {
            return node instanceof Recursion ? "WITH RECURSIVE" : "DISTINCT ON";
        }
        return node instanceof Join || node instanceof Lateral ? "JOIN" : "UNNEST";
    }

    private static MullionException refusal(String operator, String reason, String advice) {
        return ErrorCode.ENDLESS_INPUT.error(
                operator + " cannot run over the endless input NATURALS()" + reason + advice);
    }
}
