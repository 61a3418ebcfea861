package dev.mullion.engine.session;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.Holding;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.plan.Digits;
import dev.mullion.plan.Scan;
import dev.mullion.plan.Scans;
import dev.mullion.plan.SourceTable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** Learns from the failures of a plan that rests on a guess. Such a plan is run a little way before its columns are told, so that it can still be made anew. */
final class GuessedPlans {
    /** How many batches are read first. A guess that fails later fails the statement, and is right on its next run. */
    private static final int PROVING_BATCHES = 16;

    private GuessedPlans() {}

    static void note(RelNode plan, QueryScope scope) {
        if (!guessedTables(plan).isEmpty() || Digits.areGuessed(plan)) {
            scope.progress().guesses();
        }
    }

    /** Starts the rows of a plan. A failure from which something has been learned comes as a passing one. */
    static BatchStream watched(
            RelNode plan, Catalog catalog, ScaleLessons scales, QueryScope scope, Supplier<BatchStream> start) {
        UnaryOperator<MullionException> learning = failure -> {
            if (failure.code() == ErrorCode.OVERFLOW && !failure.isPassing() && Digits.areGuessed(plan)) {
                return scales.after(failure, scope);
            }
            return (failure.code() != ErrorCode.MISFIT && failure.code() != ErrorCode.INVALID_VALUE)
                            || failure.isPassing()
                    ? failure
                    : guessedTables(plan).stream()
                            .flatMap(table -> catalog.source(table.source()).learn(table, failure).stream())
                            .findFirst()
                            .orElse(failure);
        };
        try {
            return new Watched(start.get(), learning);
        } catch (MullionException failure) {
            throw learning.apply(failure);
        }
    }

    private static List<SourceTable> guessedTables(RelNode plan) {
        return Scans.within(plan).stream()
                .filter(scan -> scan.indexes().stream().anyMatch(scan.table()::isGuessed))
                .map(Scan::table)
                .toList();
    }

    /** The same result, its first rows read. Only a passing failure or a limit is thrown here; another keeps its place among the rows. */
    static Result proven(Result result, QueryScope scope) {
        return result instanceof Result.Rows rows && scope.progress().isGuessing()
                ? new Result.Rows(
                        rows.columns(),
                        new Begun(rows.stream(), scope.progress().holding()),
                        rows.zone(),
                        rows.plan())
                : result;
    }

    private static final class Watched implements BatchStream {
        private final BatchStream rows;
        private final UnaryOperator<MullionException> learning;
        private @Nullable MullionException failure;

        Watched(BatchStream rows, UnaryOperator<MullionException> learning) {
            this.rows = rows;
            this.learning = learning;
        }

        @Override
        public @Nullable Batch next() {
            if (failure == null) {
                try {
                    return rows.next();
                } catch (MullionException met) {
                    failure = learning.apply(met);
                }
            }
            throw failure;
        }

        @Override
        public void close() {
            rows.close();
        }
    }

    private static final class Begun implements BatchStream {
        private final Deque<Batch> first = new ArrayDeque<>();
        private final BatchStream rest;
        private final Holding holding;
        private @Nullable MullionException failure;
        private boolean ended;

        Begun(BatchStream rows, Holding holding) {
            this.holding = holding;
            rest = rows;
            try {
                while (!ended && first.size() < PROVING_BATCHES) {
                    Batch batch = rows.next();
                    ended = batch == null;
                    if (batch != null) {
                        holding.add(batch.bytes());
                        first.add(batch);
                    }
                }
            } catch (MullionException met) {
                if (met.isPassing() || met.code() == ErrorCode.LIMIT_EXCEEDED) {
                    first.forEach(batch -> holding.release(batch.bytes()));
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
            if (first.isEmpty()) {
                return ended ? null : rest.next();
            }
            holding.release(first.getFirst().bytes());
            return first.removeFirst();
        }

        @Override
        public void close() {
            rest.close();
        }
    }
}
