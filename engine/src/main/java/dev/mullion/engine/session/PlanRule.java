package dev.mullion.engine.session;

import dev.mullion.engine.plan.rule.RuleRecord;
import dev.mullion.engine.scope.QueryScope;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;

/** A rewrite that a feature adds, which sees a client's query as it was bound, before any other. Thread-safe. */
public interface PlanRule {
    /**
     * A plan with the same rows.
     *
     * @param remarks for EXPLAIN: what was done, or why it was not
     */
    record Outcome(RelNode plan, List<RuleRecord> rewrites, List<String> remarks) {
        Outcome then(Outcome next) {
            return new Outcome(
                    next.plan,
                    Stream.concat(rewrites.stream(), next.rewrites.stream()).toList(),
                    Stream.concat(remarks.stream(), next.remarks.stream()).toList());
        }
    }

    Outcome apply(RelNode plan, Settings settings, QueryScope scope);

    /**
     * Whether the rule might change the plan, now or at another moment, so that it must not be cached. When that
     * becomes true of more plans, the feature calls {@link Engine#catalogChanged}.
     */
    boolean concerns(RelNode plan);
}
