package dev.mullion.engine.stored.continuous;

import dev.mullion.engine.access.User;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.language.bind.BindContext;
import dev.mullion.engine.language.bind.Binder;
import dev.mullion.engine.language.bind.BoundQuery;
import dev.mullion.engine.language.parse.Statement;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Caller;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.QueryPlanner;
import dev.mullion.engine.session.Settings;
import dev.mullion.engine.source.OpenTransactions;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.calcite.rel.RelNode;

/** One look at a continuous query's tables: who asks, and what stops it. */
record Poll(QueryPlanner planner, QueryScope scope, Instant now) {
    Poll(Engine engine, Caller caller, QueryScope scope) {
        // MongoDB's times, and so the bounds that its indexes can serve, end at milliseconds.
        this(engine.planner(caller), scope, Instant.now().truncatedTo(ChronoUnit.MILLIS));
    }

    BoundQuery bind(Statement.Query query) {
        return planner.runner()
                .inTime(
                        scope,
                        timed -> Binder.bindContinuous(
                                query,
                                new BindContext(
                                        planner.catalog().within(timed),
                                        planner.definitions(),
                                        List.of(),
                                        zone(),
                                        now,
                                        planner.settings().get(Settings.NON_FINITE) == Settings.NonFinite.REFUSE,
                                        planner.scales().of(query.text(), scope),
                                        planner.settings().compatibility())));
    }

    ZoneId zone() {
        return planner.settings().timeZone();
    }

    Map<String, String> openTransactions(String source) {
        return planner.catalog().as(User.OPERATOR).source(source) instanceof OpenTransactions told
                ? planner.runner().inTime(scope, told::openTransactions)
                : Map.of();
    }

    BatchStream rows(RelNode plan) {
        return planner.run(plan, scope);
    }

    /** Hands over all of a plan's rows, and tells how many there were. */
    long forEach(RelNode plan, Consumer<Batch> batches) {
        return rows(plan).drainTo(batches);
    }

    /** The value of a plan of one column and at most one row; empty for NULL too. */
    Optional<Object> value(RelNode plan) {
        List<Object> values = new ArrayList<>();
        forEach(plan, batch -> Optional.ofNullable(batch.get(0, 0)).ifPresent(values::add));
        return values.stream().findFirst();
    }
}
