package dev.mullion.engine.run;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.plan.explain.Measurements;
import dev.mullion.engine.plan.place.Remote;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Fragment;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The rows of a streamed fragment, measured. Opens it in its source, in parts if it gains by that and can have them. */
final class FragmentStream implements BatchStream {
    private final Remote remote;
    private final Optional<SpareConnections> spares;
    private final Measurements.Meter meter;
    private final BatchStream rows;
    private int borrowed;

    FragmentStream(Remote remote, Run run) {
        this(remote, (Fragment.Streamed) remote.fragment(), run);
    }

    FragmentStream(Remote remote, Fragment.Streamed fragment, Run run) {
        this.remote = remote;
        this.spares = run.spares();
        this.meter = run.measurements().start(remote);
        this.rows = open(fragment, run.scope());
    }

    @Override
    public @Nullable Batch next() {
        return meter.count(rows.next());
    }

    @Override
    public void close() {
        try {
            rows.close();
        } finally {
            keep(0);
        }
    }

    private BatchStream open(Fragment.Streamed fragment, QueryScope scope) {
        Optional<Fragment.Split> split = remote.split(fragment);
        if (split.isPresent() && spares.isPresent()) {
            borrowed = spares.get().borrow(remote.source(), split.get().most() - 1, remote.parallelReads());
        }
        if (borrowed == 0) {
            return fragment.open(scope);
        }
        int used = 0;
        try {
            Fragment.Split.Opened opened = split.orElseThrow().open(scope, borrowed + 1);
            meter.parts(opened.parts());
            used = opened.parts() - 1;
            return opened.rows();
        } finally {
            keep(used);
        }
    }

    private void keep(int count) {
        if (borrowed > count) {
            spares.orElseThrow().giveBack(remote.source(), borrowed - count);
            borrowed = count;
        }
    }
}
