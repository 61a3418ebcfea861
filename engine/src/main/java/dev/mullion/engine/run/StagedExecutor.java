package dev.mullion.engine.run;

import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.plan.explain.Measurements;
import dev.mullion.engine.plan.place.Remote;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Fragment;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Series;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;

/** Runs the generators and the windows that are ours in Java, and has another executor compute all around them. */
record StagedExecutor(Executor inner) implements Executor {
    @Override
    public BatchStream run(RelNode plan, Set<Remote> spooled, Run run) {
        return SlicedStream.areNeeded(plan)
                ? new SlicedStream(new Hosting(spooled, run)).open(plan, run.scope())
                : inner.run(plan, spooled, run);
    }

    @Override
    public void close() {
        inner.close();
    }

    private final class Hosting implements Host {
        private final Set<Remote> spooled;
        private final Run run;

        Hosting(Set<Remote> spooled, Run run) {
            this.spooled = spooled;
            this.run = run;
        }

        @Override
        public BatchStream run(RelNode plan, QueryScope scope) {
            RelNode ready = withRanges(plan);
            List<Remote> leaves = Remote.within(ready);
            // Where connections are short, a stage that holds one must end before another part asks for it.
            Set<Remote> first = leaves.stream()
                    .filter(leaf -> spooled.contains(leaf) || (!spooled.isEmpty() && leaf.fragment() instanceof Stage))
                    .collect(Collectors.toCollection(LinkedHashSet::new));
            // An endless run has endless leaves, which must not be kept for the sake of measuring them.
            boolean measured = leaves.stream().anyMatch(Remote::hasSource);
            return inner.run(ready, first, measured ? run.within(scope) : new Run(scope, new Measurements(), false));
        }

        @Override
        public RelNode leaf(RelNode part, Function<QueryScope, BatchStream> rows) {
            return Remote.inEngine(part, new Stage(rows));
        }
    }

    private static RelNode withRanges(RelNode node) {
        if (node instanceof Series series) {
            return Remote.inEngine(series, new Range(series));
        }
        return Plans.mapBelow(node, StagedExecutor::withRanges);
    }

    private record Stage(Function<QueryScope, BatchStream> rows) implements Fragment.Streamed {
        @Override
        public String text() {
            return "a stage in Java";
        }

        @Override
        public BatchStream open(QueryScope scope) {
            return rows.apply(scope);
        }
    }

    /** A bounded generator that the executor counts out itself. */
    private record Range(Series series) implements Fragment.Embedded {
        @Override
        public String text() {
            long count = series.count().orElseThrow();
            return count == 0
                    ? "SELECT * FROM range(0)"
                    : "SELECT * FROM generate_series('" + series.first() + "'::BIGINT, '" + series.at(count - 1)
                            + "'::BIGINT, " + series.step() + ")";
        }

        @Override
        public String query(QueryScope scope) {
            return text();
        }

        @Override
        public Optional<MullionException> explain(String message) {
            return Optional.empty();
        }
    }
}
