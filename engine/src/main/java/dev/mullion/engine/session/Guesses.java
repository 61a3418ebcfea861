package dev.mullion.engine.session;

import dev.mullion.dialects.plan.Scans;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.source.Batch;
import dev.mullion.engine.source.BatchStream;
import dev.mullion.engine.source.QueryScope;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** A plan that rests on a guess is run a little way before its columns are told, so that it can still be made anew. */
final class Guesses {
    /** How many batches are read first. A guess that fails later fails the statement, and is right on its next run. */
    private static final int PROVING_BATCHES = 16;

    private Guesses() {}

    static void note(RelNode plan, QueryScope scope) {
        if (Scans.within(plan).stream().anyMatch(scan -> scan.table().isGuessed())) {
            scope.progress().guesses();
        }
    }

    /** The same result, its first rows read. Only a passing failure is thrown here; another keeps its place among the rows. */
    static Result proven(Result result, QueryScope scope) {
        return result instanceof Result.Rows rows && scope.progress().isGuessing()
                ? new Result.Rows(rows.columns(), new Begun(rows.stream()), rows.zone(), rows.plan())
                : result;
    }

    private static final class Begun implements BatchStream {
        private final Deque<Batch> first = new ArrayDeque<>();
        private final BatchStream rest;
        private @Nullable MullionException failure;
        private boolean ended;

        Begun(BatchStream rows) {
            rest = rows;
            try {
                while (!ended && first.size() < PROVING_BATCHES) {
                    Batch batch = rows.next();
                    ended = batch == null;
                    Optional.ofNullable(batch).ifPresent(first::add);
                }
            } catch (MullionException met) {
                if (met.isPassing()) {
                    rows.close();
                    throw met;
                }
                failure = met;
            }
        }

        @Override
        public @Nullable Batch next() {
            if (first.isEmpty() && failure != null) {
                throw failure;
            }
            return first.isEmpty() && !ended ? rest.next() : first.poll();
        }

        @Override
        public void close() {
            rest.close();
        }
    }
}
