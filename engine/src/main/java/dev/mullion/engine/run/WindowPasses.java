package dev.mullion.engine.run;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.run.window.RollingOperator;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.plan.WindowCall;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A window over a table's rows, which arrive in its order with their partitions mixed. The statistics said that the
 * partitions are few. If they are more, the rows of those that find no room are shared out among files by their keys, still in
 * order, and each file has a pass of its own afterwards.
 */
final class WindowPasses implements BatchStream {
    private static final int FILES = 16;

    /** Rows for a later pass. The depth makes the keys that met in one file part in the next. */
    private record Waiting(BatchFile file, int depth) {}

    private final WindowCall call;
    private final BatchStream input;
    private final Supplier<BatchFile> files;
    private final QueryScope scope;

    // All guarded by this.
    private final Deque<Waiting> waiting = new ArrayDeque<>();
    private final Map<Integer, BatchFile> filling = new HashMap<>();
    private @Nullable Waiting reading;
    private RollingOperator operator;

    WindowPasses(WindowCall call, BatchStream input, Supplier<BatchFile> files, QueryScope scope) {
        this.call = call;
        this.input = input;
        this.files = files;
        this.scope = scope;
        this.operator = new RollingOperator(call, false);
    }

    @Override
    public synchronized @Nullable Batch next() {
        while (true) {
            scope.check();
            Batch rows = reading == null
                    ? input.next()
                    : reading.file().isEmpty() ? null : reading.file().take();
            if (rows != null) {
                Batch result = apply(rows);
                if (result.size() > 0) {
                    return result;
                }
            } else if (!beginsPass()) {
                return null;
            }
        }
    }

    @Override
    public void close() {
        // First, and without the lock, to wake a reader that holds it.
        input.close();
        dropFiles();
    }

    private Batch apply(Batch rows) {
        Map<Integer, BitSet> later = new HashMap<>();
        HashFunction hash = Hashing.murmur3_32_fixed(depth());
        Batch result = operator.applyWhereRoom(
                rows,
                (key, row) -> later.computeIfAbsent(
                                Math.floorMod(hash.hashInt(key.hashCode()).asInt(), FILES), _file -> new BitSet())
                        .set(row));
        later.forEach((file, chosen) ->
                filling.computeIfAbsent(file, _file -> files.get()).require(rows.rows(chosen)));
        return result;
    }

    private boolean beginsPass() {
        int depth = depth() + 1;
        filling.values().forEach(file -> waiting.push(new Waiting(file, depth)));
        filling.clear();
        if (waiting.isEmpty()) {
            return false;
        }
        reading = waiting.pop();
        operator = new RollingOperator(call, false);
        return true;
    }

    private int depth() {
        return reading == null ? 0 : reading.depth();
    }

    private synchronized void dropFiles() {
        filling.values().forEach(BatchFile::close);
        waiting.forEach(rest -> rest.file().close());
        if (reading != null) {
            reading.file().close();
        }
    }
}
