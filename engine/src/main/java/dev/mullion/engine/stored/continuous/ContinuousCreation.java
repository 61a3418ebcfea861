package dev.mullion.engine.stored.continuous;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.language.bind.BoundQuery;
import dev.mullion.engine.language.parse.ContinuousCommand;
import dev.mullion.engine.source.TableName;
import dev.mullion.plan.Plans;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** Checks one CREATE CONTINUOUS QUERY, and only then makes its sink. */
record ContinuousCreation(ContinuousSinks sinks, ContinuousCommand.Create create, List<StoredContinuousQuery> others) {
    static final String KIND = "continuous query";

    /** The query to store; fails with the reason if it could not run. */
    StoredContinuousQuery check(Poll poll) {

        BoundQuery bound = poll.bind(create.query());
        bound.warnings().forEach(poll.scope()::warn);
        List<String> definitions = bound.reads().definitions();
        if (!definitions.isEmpty()) {
            throw ErrorCode.UNSUPPORTED.error("a continuous query cannot read " + definitions.get(0)
                    + ", which ends with this connection; make it a view");
        }
        WindowedPlan plan = new WindowedPlan(bound.plan(), List.of());
        if (plan.limit().isPresent()) {
            throw ErrorCode.UNSUPPORTED.error("a continuous query with a sink takes no LIMIT, since it never ends");
        }
        StoredContinuousQuery standing = new StoredContinuousQuery(
                        "continuous-" + UUID.randomUUID(),
                        create.name().text(),
                        create.query().text(),
                        sinks.resolve(create.sink()),
                        columns(bound),
                        Map.of(),
                        StoredContinuousQuery.settingsOf(poll.planner().settings()),
                        plan.starts(),
                        false)
                .with(create.options());
        checkSink(standing, plan);
        checkRecomputing(standing, plan, others);
        sinks.of(standing.sink(), plan.tables()).prepare(standing.target(Plans.columnTypes(bound.plan())));
        return standing;
    }

    private List<String> columns(BoundQuery bound) {
        List<String> columns = create.columns().isEmpty() ? bound.labels() : create.columns();
        Set<String> seen = new HashSet<>();
        for (String column : columns) {
            if (!seen.add(column.toLowerCase(Locale.ROOT))) {
                throw ErrorCode.DUPLICATE_NAME.error(
                        "two of the sink's columns are named " + column + "; give each its own name");
            }
        }
        return columns;
    }

    private void checkSink(StoredContinuousQuery standing, WindowedPlan plan) {
        TableName sink = standing.sink();
        sinks.engine().sinkOwners().requireFree(KIND, sink);
        if (plan.tables().contains(sink)) {
            throw ErrorCode.UNSUPPORTED.error("a continuous query cannot write to " + sink + ", which it reads");
        }
    }

    static void checkRecomputing(
            StoredContinuousQuery standing, WindowedPlan plan, List<StoredContinuousQuery> others) {
        TableName sink = standing.sink();
        if (standing.recomputes() && plan.edgeColumn().isEmpty()) {
            throw ErrorCode.UNSUPPORTED.error(
                    "on_late = 'recompute' finds a window's rows in the sink by their time, so select "
                            + plan.edgeNames());
        }
        for (StoredContinuousQuery other : others) {
            if (!other.id().equals(standing.id())
                    && other.sink().equals(sink)
                    && (other.recomputes() || standing.recomputes())) {
                throw ErrorCode.UNSUPPORTED.error("continuous query " + other.name() + " writes to " + sink
                        + " too, and with on_late = 'recompute' one would remove the other's rows");
            }
        }
    }
}
