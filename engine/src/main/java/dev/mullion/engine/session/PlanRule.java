package dev.mullion.engine.session;

import dev.mullion.engine.plan.rule.Rule;
import dev.mullion.engine.scope.QueryScope;
import org.apache.calcite.rel.RelNode;

/** A rewrite that a feature adds, which sees a client's query as it was bound, before any other. Thread-safe. */
public interface PlanRule {
    /** The rule for one statement. It is tried on every operator, those of subqueries too, after its inputs. */
    Rule<?> rule(Settings settings, QueryScope scope);

    /**
     * Whether the rule might change the plan, now or at another moment, so that it must not be cached. When that
     * becomes true of more plans, the feature calls {@link Engine#catalogChanged}.
     */
    boolean concerns(RelNode plan);
}
