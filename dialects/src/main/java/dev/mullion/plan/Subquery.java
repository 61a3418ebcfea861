package dev.mullion.plan;

import dev.mullion.plan.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;

/**
 * A query inside an expression. What it needs of the row around it is passed as ordinary operands, which its plan reads
 * as {@link OuterValue}s. So a rule that moves or renumbers the expression never has to look inside, and a subquery
 * two levels down gets a value by having it passed through the one between.
 */
public final class Subquery extends PlanOperator {
    /** What is asked of the plan's rows. */
    public enum Question {
        /** The one column of its one row; NULL for no row, an error for two. */
        VALUE,
        EXISTS,
        /** Whether the first operand, which has the one column's kind, is among its values; three-valued. */
        IN,
        /** All of them. It stands only as the call of a {@link Lateral}. */
        ROWS
    }

    private static final AtomicLong IDS = new AtomicLong();

    private final Question question;
    private final RelNode plan;

    private Subquery(Question question, RelNode plan) {
        super("$" + question + IDS.incrementAndGet(), isRepeatable(plan));
        this.question = question;
        this.plan = plan;
    }

    private static boolean isRepeatable(RelNode plan) {
        return Plans.expressions(plan).stream().allMatch(RexUtil::isDeterministic)
                && plan.getInputs().stream().allMatch(Subquery::isRepeatable);
    }

    public static RexNode value(RelNode plan, List<RexNode> outerValues) {
        RelDataType type = plan.getRowType().getFieldList().get(0).getType();
        return Expressions.BUILDER.makeCall(type, new Subquery(Question.VALUE, plan), outerValues);
    }

    public static RexNode exists(RelNode plan, List<RexNode> outerValues) {
        return Expressions.BUILDER.makeCall(Types.BOOLEAN, new Subquery(Question.EXISTS, plan), outerValues);
    }

    public static RexNode rows(RelNode plan, List<RexNode> outerValues) {
        return Expressions.BUILDER.makeCall(Types.BOOLEAN, new Subquery(Question.ROWS, plan), outerValues);
    }

    public static RexNode in(RexNode value, RelNode plan, List<RexNode> outerValues) {
        List<RexNode> operands = new ArrayList<>(outerValues);
        operands.add(0, value);
        return Expressions.BUILDER.makeCall(Types.BOOLEAN, new Subquery(Question.IN, plan), operands);
    }

    public static Optional<Subquery> of(RexNode node) {
        return node instanceof RexCall call && call.getOperator() instanceof Subquery subquery
                ? Optional.of(subquery)
                : Optional.empty();
    }

    /** The plan of an IN whose subquery reads nothing of the row around it, and so is one list for all rows. */
    public static Optional<RelNode> listOf(RexNode node) {
        return of(node).filter(subquery -> subquery.question == Question.IN
                        && Expressions.operands(node).size() == 1)
                .map(Subquery::plan);
    }

    /** The subqueries in an operator's own expressions; not those of its inputs, nor those nested in their plans. */
    public static List<Subquery> within(RelNode node) {
        List<Subquery> found = new ArrayList<>();
        for (RexNode expression : Plans.expressions(node)) {
            Expressions.parts(expression).forEach(part -> of(part).ifPresent(found::add));
        }
        return found;
    }

    /** The operator with the plan of each subquery {@link #within} it replaced. */
    public static RelNode replacePlans(RelNode node, UnaryOperator<RelNode> replacement) {
        return replaceEach(node, subquery -> replacement.apply(subquery.plan));
    }

    /** As {@link #replacePlans}, where the new plan depends on what is asked of it. */
    public static RelNode replaceEach(RelNode node, Function<Subquery, RelNode> replacement) {
        return node.accept(new RexShuttle() {
            @Override
            public RexNode visitCall(RexCall call) {
                RexCall visited = (RexCall) super.visitCall(call);
                if (!(visited.getOperator() instanceof Subquery old)) {
                    return visited;
                }
                Subquery replaced = new Subquery(old.question, replacement.apply(old));
                return Expressions.BUILDER.makeCall(visited.getType(), replaced, visited.getOperands());
            }
        });
    }

    public Question question() {
        return question;
    }

    public RelNode plan() {
        return plan;
    }

    /** Of a call's operands, those that the plan reads. */
    public <T> List<T> outerValues(List<T> operands) {
        return question == Question.IN ? operands.subList(1, operands.size()) : operands;
    }
}
