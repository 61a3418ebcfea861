package dev.mullion.engine.run;

import com.google.common.collect.Iterators;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.plan.place.Remote;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Fragment;
import dev.mullion.plan.Plans;
import dev.mullion.plan.SharedRows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** Computes each WITH table that is {@link SharedRows shared} once, and has another executor read the copy at each use. */
record SharingExecutor(Executor inner, Supplier<BatchFile> files) implements Executor {
    /** How much of a table is kept on the heap; the rest goes to a file. */
    private static final long HELD_BYTES = 8 << 20;

    @Override
    public BatchStream run(RelNode plan, Set<Remote> spooled, Run run) {
        if (SharedRows.within(plan).isEmpty()) {
            return inner.run(plan, spooled, run);
        }
        Copies copies = new Copies(spooled, run);
        try {
            BatchStream rows = copies.run(plan);
            return new BatchStream() {
                @Override
                public @Nullable Batch next() {
                    return rows.next();
                }

                @Override
                public void close() {
                    rows.close();
                    copies.close();
                }
            };
        } catch (RuntimeException | Error failure) {
            copies.close();
            throw failure;
        }
    }

    @Override
    public void close() {
        inner.close();
    }

    private final class Copies {
        private final Map<Object, Copy> byTable = new HashMap<>();
        private final Set<Remote> spooled;
        private final Run run;

        Copies(Set<Remote> spooled, Run run) {
            this.spooled = spooled;
            this.run = run;
        }

        BatchStream run(RelNode plan) {
            RelNode ready = withCopies(plan);
            return inner.run(
                    ready,
                    Remote.within(ready).stream().filter(spooled::contains).collect(Collectors.toSet()),
                    run);
        }

        void close() {
            byTable.values().forEach(copy -> copy.rest.close());
        }

        private RelNode withCopies(RelNode node) {
            if (!(node instanceof SharedRows use)) {
                return Plans.mapBelow(node, this::withCopies);
            }
            Copy copy = byTable.get(use.table());
            if (copy == null) {
                copy = new Copy(new ArrayList<>(), files.get());
                byTable.put(use.table(), copy);
                try (BatchStream rows = run(use.getInput())) {
                    copy.fill(rows, run.scope());
                }
            }
            return Remote.inEngine(use, copy);
        }
    }

    private record Copy(List<Batch> first, BatchFile rest) implements Fragment.Streamed {
        void fill(BatchStream rows, QueryScope scope) {
            long bytes = 0;
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                bytes += batch.bytes();
                if (bytes <= HELD_BYTES) {
                    first.add(batch);
                } else {
                    rest.require(batch);
                }
            }
            scope.check();
        }

        @Override
        public String text() {
            return "a copy of a WITH table";
        }

        @Override
        public BatchStream open(QueryScope scope) {
            Iterator<Batch> batches = Iterators.concat(first.iterator(), rest.iterator());
            return new BatchStream() {
                @Override
                public @Nullable Batch next() {
                    return batches.hasNext() ? batches.next() : null;
                }

                @Override
                public void close() {}
            };
        }
    }
}
