package dev.mullion.engine.plan.place;

import com.google.common.base.Suppliers;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Pushdown;
import dev.mullion.engine.source.Remote;
import dev.mullion.engine.source.SourceConvention;
import dev.mullion.engine.source.Translation;
import dev.mullion.plan.InlineRows;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scan;
import dev.mullion.plan.Subquery;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;

/** An operator whose inputs one source has all taken, as that source would run it. Used by one thread. */
final class Offer {
    private final SourceConvention source;
    private final RelNode plan;
    private final Pushdown pushdown;
    private final List<RelNode> inSubqueries;
    private final Supplier<Translation> translation;
    private final Optional<KeptReason> obstacle;

    /** The setting is the connection's. */
    Offer(SourceConvention source, RelNode plan, Pushdown setting, QueryScope scope) {
        this.source = source;
        this.plan = plan;
        this.inSubqueries = Subquery.within(plan).stream()
                .flatMap(subquery -> Plans.operators(subquery.plan()).stream())
                .toList();
        this.pushdown = source.pushdown().under(setting);
        this.translation = Suppliers.memoize(() -> source.translate(plan, scope));
        this.obstacle = pushdown == Pushdown.NEVER
                ? Optional.of(reason(KeptReason.Cause.OPTION, never(source, setting)))
                : subqueryObstacle();
    }

    static String never(SourceConvention source, Pushdown setting) {
        return setting == Pushdown.NEVER ? "pushdown is 'never'" : source.getName() + " has pushdown: never";
    }

    SourceConvention source() {
        return source;
    }

    /** The operator over the operators that the source has taken. */
    RelNode plan() {
        return plan;
    }

    /** Why it stays whatever the rules would prefer, if it does. */
    Optional<KeptReason> refusal() {
        return obstacle.or(() -> translation.get() instanceof Translation.Inexact inexact
                ? Optional.of(reason(KeptReason.Cause.INEXACT, inexact.reason()))
                : Optional.empty());
    }

    /** Why a rule keeps it although it could be sent. Its subqueries would go with it, so they count too. */
    Optional<KeptReason> objection(KeepRule rule) {
        if (obstacle.isPresent()) {
            return Optional.empty();
        }
        return Stream.concat(Stream.of(plan), inSubqueries.stream())
                .flatMap(operator -> rule.objection(operator, source, pushdown).stream())
                .findFirst()
                .filter(_text -> refusal().isEmpty())
                .map(text -> reason(rule.cause(), text));
    }

    /** The operator in the source's convention, unless it is refused or a rule keeps it. */
    Optional<Remote> taken() {
        return refusal().isEmpty()
                        && Placer.KEEP_RULES.stream()
                                .allMatch(rule -> objection(rule).isEmpty())
                ? Optional.of(remote())
                : Optional.empty();
    }

    /** The same for an offer that has no {@link #refusal}. */
    Remote remote() {
        return new Remote(source, plan, ((Translation.Exact) translation.get()).fragment());
    }

    private Optional<KeptReason> subqueryObstacle() {
        if (inSubqueries.stream()
                .anyMatch(operator ->
                        operator instanceof Scan scan && !scan.table().source().equals(source.getName()))) {
            return Optional.of(
                    new KeptReason(Optional.empty(), KeptReason.Cause.INPUT, "its subquery reads another source"));
        }
        return inSubqueries.stream().anyMatch(InlineRows.class::isInstance)
                ? Optional.of(reason(KeptReason.Cause.INPUT, "its subquery reads rows written in the query"))
                : Optional.empty();
    }

    private KeptReason reason(KeptReason.Cause cause, String text) {
        return new KeptReason(Optional.of(source.getName()), cause, text);
    }
}
