package dev.mullion.engine.execute;

import dev.mullion.engine.place.Remote;
import dev.mullion.engine.source.Batch;
import dev.mullion.engine.source.BatchStream;
import dev.mullion.engine.source.Fragment;
import org.jspecify.annotations.Nullable;

/** The rows of a streamed fragment, measured. Opens it in its source. */
final class FragmentStream implements BatchStream {
    private final Measurements.Meter meter;
    private final BatchStream rows;

    FragmentStream(Remote remote, Run run) {
        this(remote, (Fragment.Streamed) remote.fragment(), run);
    }

    FragmentStream(Remote remote, Fragment.Streamed fragment, Run run) {
        this.meter = run.measurements().start(remote);
        this.rows = fragment.open(run.scope());
    }

    @Override
    public @Nullable Batch next() {
        return meter.count(rows.next());
    }

    @Override
    public void close() {
        rows.close();
    }
}
