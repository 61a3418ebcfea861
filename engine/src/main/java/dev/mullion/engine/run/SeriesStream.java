package dev.mullion.engine.run;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.plan.Series;
import dev.mullion.plan.type.Types;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** The rows of a bounded generator. */
final class SeriesStream implements BatchStream {
    private static final List<RelDataType> COLUMNS = List.of(Types.BIGINT);

    private final Series series;
    private final QueryScope scope;
    private final long count;
    private long row;

    SeriesStream(Series series, QueryScope scope) {
        this.series = series;
        this.scope = scope;
        this.count = series.count().orElseThrow();
    }

    @Override
    public @Nullable Batch next() {
        scope.check();
        if (row == count) {
            return null;
        }
        Batch batch = new Batch(COLUMNS);
        for (long end = row + Math.min(Batch.MAX_ROWS, count - row); row < end; row++) {
            batch.addRow();
            batch.setLong(0, series.at(row));
        }
        return batch;
    }

    @Override
    public void close() {}
}
