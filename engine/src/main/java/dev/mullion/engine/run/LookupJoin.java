package dev.mullion.engine.run;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.plan.physical.Lookup;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** Runs a {@link Lookup}: holds the small side's rows by their keys, and passes the large side's through. */
final class LookupJoin implements BatchStream {
    private record Held(Batch batch, int row) {}

    private final Lookup lookup;
    private final QueryInputs inputs;
    private final Feed large;
    private final List<RelDataType> types;
    private final Map<Object, List<Held>> matches = new HashMap<>();

    /** For each column of the result, whether it is the large side's, and which it is of its side. */
    private final boolean[] isLarge;

    private final int[] origins;

    // Where to go on: a row may have more matches than a batch takes.
    private Batch rows = new Batch(List.of());
    private int row;
    private int matchesGiven;

    private LookupJoin(Lookup lookup, List<RelDataType> types, List<Batch> small, QueryInputs inputs) {
        this.lookup = lookup;
        this.inputs = inputs;
        this.large = inputs.openAfter(lookup.large().input(), small);
        this.types = types;
        this.isLarge = new boolean[types.size()];
        this.origins = new int[types.size()];
        for (int index = 0; index < origins.length; index++) {
            int column = lookup.columns().get(index);
            isLarge[index] = lookup.large().has(column);
            origins[index] = column - (isLarge[index] ? lookup.large() : lookup.small()).offset();
        }
        small.forEach(this::hold);
    }

    /** Takes over inputs that have begun, unless the small side proves too large or fails. Then it has read nothing. */
    static Optional<BatchStream> start(Lookup lookup, List<RelDataType> types, QueryInputs inputs) {
        return inputs.whole(lookup.small().input()).map(small -> new LookupJoin(lookup, types, small, inputs));
    }

    @Override
    public @Nullable Batch next() {
        Batch joined = new Batch(types);
        while (joined.size() == 0) {
            if (row == rows.size() && !advance()) {
                return null;
            }
            while (row < rows.size() && !joined.isFull()) {
                join(joined);
            }
        }
        return joined;
    }

    @Override
    public void close() {
        inputs.stop();
        inputs.awaitEnd();
    }

    private void hold(Batch batch) {
        for (int index = 0; index < batch.size(); index++) {
            Object key = key(batch, index, lookup.small().keys());
            if (key != null) {
                matches.computeIfAbsent(key, _key -> new ArrayList<>(1)).add(new Held(batch, index));
            }
        }
    }

    private boolean advance() {
        if (matches.isEmpty() && !lookup.outer()) {
            return false;
        }
        Batch next = large.take(this);
        if (next != null) {
            rows = next;
            row = 0;
        }
        return next != null;
    }

    /** Joins the current row, as far as there is room. */
    private void join(Batch joined) {
        List<Held> found = matches.get(key(rows, row, lookup.large().keys()));
        if (found == null) {
            if (lookup.outer()) {
                add(joined, null);
            }
            row++;
            return;
        }
        while (matchesGiven < found.size() && !joined.isFull()) {
            add(joined, found.get(matchesGiven++));
        }
        if (matchesGiven == found.size()) {
            matchesGiven = 0;
            row++;
        }
    }

    private void add(Batch joined, @Nullable Held match) {
        joined.addRow();
        for (int column = 0; column < origins.length; column++) {
            if (isLarge[column]) {
                joined.copy(column, rows, row, origins[column]);
            } else if (match != null) {
                joined.copy(column, match.batch(), match.row(), origins[column]);
            }
        }
    }

    /** Null if any of the columns is, since such a row matches none. */
    private static @Nullable Object key(Batch batch, int row, List<Integer> columns) {
        if (columns.size() == 1) {
            return value(batch, row, columns.get(0));
        }
        List<@Nullable Object> values = new ArrayList<>(columns.size());
        columns.forEach(column -> values.add(value(batch, row, column)));
        return values.contains(null) ? null : values;
    }

    /** An integer may be joined to one of the other width. */
    private static @Nullable Object value(Batch batch, int row, int column) {
        Object value = batch.get(row, column);
        return value instanceof Integer narrow ? Long.valueOf(narrow) : value;
    }
}
