package dev.mullion.engine.batch;

import dev.mullion.engine.value.ValueOrder;
import dev.mullion.plan.Each;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Plans;
import dev.mullion.plan.SortKey;
import dev.mullion.plan.type.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** Merges parts that are each in an ordering's order, and makes its cut. */
public final class MergedParts implements BatchStream {
    private final List<BatchStream> parts;
    private final List<SortKey> keys;
    private final List<Integer> columns;
    private final List<RelDataType> types;
    private final PriorityQueue<Head> heads;
    private long skipping;
    private long remaining;
    private boolean begun;

    /** A part's first row that has not been given. */
    private record Head(int part, Batch batch, int row, List<@Nullable Object> keys) {}

    /** Gives these columns of the ordering's rows. */
    public MergedParts(List<BatchStream> parts, Ordering ordering, List<Integer> columns) {
        this.parts = parts;
        this.keys = ordering.keys();
        this.columns = columns;
        types = Each.map(columns, Plans.columnTypes(ordering)::get);
        heads = new PriorityQueue<>(this::compare);
        skipping = ordering.offset();
        remaining = ordering.limit().orElse(Long.MAX_VALUE);
    }

    @Override
    public @Nullable Batch next() {
        for (int part = 0; !begun && part < parts.size(); part++) {
            queue(part, parts.get(part).next(), 0);
        }
        begun = true;
        Batch merged = new Batch(types);
        while (remaining > 0 && !merged.isFull() && !heads.isEmpty()) {
            Head least = heads.remove();
            if (skipping > 0) {
                skipping--;
            } else {
                remaining--;
                merged.addRow();
                for (int column = 0; column < columns.size(); column++) {
                    merged.copy(column, least.batch(), least.row(), columns.get(column));
                }
            }
            if (least.row() + 1 < least.batch().size()) {
                queue(least.part(), least.batch(), least.row() + 1);
            } else {
                queue(least.part(), parts.get(least.part()).next(), 0);
            }
        }
        return merged.size() == 0 ? null : merged;
    }

    @Override
    public void close() {
        parts.forEach(BatchStream::close);
    }

    private void queue(int part, @Nullable Batch batch, int row) {
        if (batch == null) {
            return;
        }
        List<@Nullable Object> values = new ArrayList<>(keys.size());
        for (SortKey key : keys) {
            Object value = batch.get(row, key.column());
            values.add(value == null ? null : ValueOrder.sortKey(value, batch.type(key.column())));
        }
        heads.add(new Head(part, batch, row, values));
    }

    private int compare(Head first, Head second) {
        for (int index = 0; index < keys.size(); index++) {
            int order = compare(
                    keys.get(index), first.keys().get(index), second.keys().get(index));
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    private static int compare(SortKey key, @Nullable Object first, @Nullable Object second) {
        if (first == null || second == null) {
            int nullsLast = Boolean.compare(first == null, second == null);
            return key.nullsFirst() ? -nullsLast : nullsLast;
        }
        return key.descending() ? Values.compare(second, first) : Values.compare(first, second);
    }
}
