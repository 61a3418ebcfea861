package dev.mullion.engine.source;

import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.apache.calcite.rel.RelNode;

/** The part of a query that one source has accepted. Its columns are those of the plan that was offered. */
public sealed interface Fragment {
    /** What the source is sent, for EXPLAIN. Holds no secret. */
    String text();

    /** Rows that arrive through Java. */
    non-sealed interface Streamed extends Fragment {
        /**
         * Starts the work; may block. Cancelling must wake this call, and a blocked {@link BatchStream#next}, and stop
         * the work in the source.
         */
        BatchStream open(QueryScope scope);

        /** The same with another text, which differs only in some constants, if the text alone says what it reads. */
        default Optional<Streamed> reworded(KeyedText text) {
            return Optional.empty();
        }

        /** How many queries of its own, on any source, it may run while it opens. */
        default int innerQueries() {
            return 0;
        }

        /**
         * How it can be read over several connections, if it can and should. Sends nothing to the source.
         *
         * @param estimates about how many rows an operator gives
         */
        default Optional<Split> split(ParallelReads when, ToDoubleFunction<RelNode> estimates) {
            return Optional.empty();
        }
    }

    /** A way to read a fragment in parts that see one snapshot, and together give its rows, in its order if it has one. */
    interface Split {
        /** The rows, and in how many parts they are being read. */
        record Opened(BatchStream rows, int parts) {}

        /** How many parts it has use for; at least 2. */
        int most();

        /** What tells the parts apart, for EXPLAIN. */
        String basis();

        /** The same way to read a form of the fragment that has been narrowed to some keys, if it applies to that. */
        Optional<Split> over(Streamed narrowed);

        /** As {@link Streamed#open}, over at most so many connections. */
        Opened open(QueryScope scope, int count);
    }

    /** Rows that the executor reads by itself, as it does files. */
    non-sealed interface Embedded extends Fragment {
        /**
         * A DuckDB query that gives the fragment's columns, with their planned types, or any one column when the plan
         * has none. Called once a run, just before it starts; may block.
         */
        String query(QueryScope scope);

        /** Fails if what was read has been changed meanwhile. Called after the last row. */
        default void checkRead() {}

        /** The error to report for a DuckDB message, if reading this fragment caused it. */
        Optional<MullionException> explain(String message);
    }
}
