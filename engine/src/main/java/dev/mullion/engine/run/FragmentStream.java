package dev.mullion.engine.run;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.plan.explain.Measurements;
import dev.mullion.engine.plan.physical.Step;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Fragment;
import dev.mullion.engine.source.SourceConvention;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The rows of a source's fragment, measured. It is read in parts if the plan says so and the source can spare them. */
final class FragmentStream implements BatchStream {
    private final SourceConvention source;
    private final SpareConnections spares;
    private final Measurements.Meter meter;
    private final BatchStream rows;
    private final LongConsumer atEnd;
    private long count;
    private int borrowed;

    /** Opens the step's fragment, or the form of it that has been narrowed to some keys. */
    FragmentStream(Step.SourceRead step, Optional<Fragment.Streamed> narrowed, Run run) {
        this.source = step.operator().convention();
        this.spares = run.spares();
        this.atEnd = narrowed.isEmpty() ? step.operator()::wasRead : _rows -> {};
        this.meter = run.measurements().start(step.operator());
        Optional<Fragment.Split> split =
                narrowed.isEmpty() ? step.split() : step.split().flatMap(whole -> whole.over(narrowed.get()));
        borrowed = split.map(found -> spares.borrow(source, found.most() - 1, step.when()))
                .orElse(0);
        this.rows = borrowed == 0
                ? narrowed.orElse(step.fragment()).open(run.scope())
                : open(split.orElseThrow(), run.scope());
    }

    @Override
    public @Nullable Batch next() {
        Batch batch = meter.count(rows.next());
        if (batch == null) {
            atEnd.accept(count);
        } else {
            count += batch.size();
        }
        return batch;
    }

    @Override
    public void close() {
        try {
            rows.close();
        } finally {
            keep(0);
        }
    }

    private BatchStream open(Fragment.Split split, QueryScope scope) {
        int used = 0;
        try {
            Fragment.Split.Opened opened = split.open(scope, borrowed + 1);
            meter.parts(opened.parts());
            used = opened.parts() - 1;
            return opened.rows();
        } finally {
            keep(used);
        }
    }

    private void keep(int connections) {
        if (borrowed > connections) {
            spares.giveBack(source, borrowed - connections);
            borrowed = connections;
        }
    }
}
