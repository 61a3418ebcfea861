package dev.mullion.engine.plan.place;

import dev.mullion.engine.plan.rule.Rule;
import dev.mullion.engine.plan.rule.RuleTrace;
import dev.mullion.engine.source.Remote;
import dev.mullion.engine.source.SourceConvention;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Plans;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;

/**
 * KEEP-BY-COST. Takes back from a source the operators at the top of its part that the engine computes sooner. That is always
 * right, since the engine computes them exactly, and the source is asked anew for what is left below them.
 */
public final class KeepByCost extends Rule<Remote> {
    /** Takes back nothing. */
    public static final KeepByCost NOTHING = new KeepByCost(_part -> Set.of(), "");

    private final Function<Remote, Set<RelNode>> chosen;
    private final String reason;

    /** The function gives operators of a part's plan, among them all that are above any of them. */
    public KeepByCost(Function<Remote, Set<RelNode>> chosen, String reason) {
        super("KEEP-BY-COST", Remote.class);
        this.chosen = chosen;
        this.reason = reason;
    }

    @Override
    protected Optional<RelNode> apply(Remote part, RuleTrace trace) {
        Set<RelNode> kept = chosen.apply(part);
        Placing placing = (Placing) trace;
        boolean exact = !kept.isEmpty()
                && kept.stream()
                        .flatMap(operator -> operator.getInputs().stream())
                        .allMatch(input -> kept.contains(input)
                                || placing.offer(part.convention(), input)
                                        .refusal()
                                        .isEmpty());
        return exact ? Optional.of(cut(part.plan(), kept, part.convention(), placing)) : Optional.empty();
    }

    private RelNode cut(RelNode node, Set<RelNode> kept, SourceConvention source, Placing placing) {
        if (!kept.contains(node)) {
            return placing.offer(source, node).remote();
        }
        RelNode operator = node instanceof Project project && !kept.contains(project.getInput())
                ? overItsColumns(project, source, placing)
                : Plans.mapInputs(node, input -> cut(input, kept, source, placing));
        if (node.getInputs().stream().noneMatch(kept::contains)) {
            placing.keep(operator, new KeptReason(Optional.of(source.getName()), KeptReason.Cause.SLOWER, reason));
            placing.record(code(), () -> "kept " + OperatorText.of(node).line() + ": " + reason);
        }
        return operator;
    }

    /** A column that only the source's filter reads need not leave the source. */
    private static RelNode overItsColumns(Project project, SourceConvention source, Placing placing) {
        List<Integer> read =
                RelOptUtil.InputFinder.bits(project.getProjects(), null).asList();
        return placing.offer(source, Plans.pick(project.getInput(), read))
                .taken()
                .map(input -> Plans.project(
                        input,
                        Each.map(project.getProjects(), value -> Expressions.renumber(value, read::indexOf)),
                        project.getRowType().getFieldNames()))
                .orElseGet(() -> Plans.mapInputs(
                        project, input -> placing.offer(source, input).remote()));
    }
}
