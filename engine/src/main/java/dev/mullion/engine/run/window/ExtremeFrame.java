package dev.mullion.engine.run.window;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.plan.place.RollingWindows;
import dev.mullion.engine.value.ValueOrder;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.Values;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/**
 * MIN or MAX, in constant time a row, taken over many.
 */
sealed interface ExtremeFrame extends FrameState {
    static ExtremeFrame of(boolean greatest, int column, RelDataType type, long width) {
        return RollingWindows.fitsWord(type)
                ? new OfWords(greatest, column, type, width)
                : new OfObjects(greatest, column, width);
    }

    void move(long position, Batch rows, int row);

    /** The frame's extreme; any integer as a Long, and any floating-point number as a Double. */
    @Nullable
    Object value();

    /**
     * Numbers that fit a word, each held as a key that is greater where the number is better. As in {@link TwoStacks},
     * the newer keys have one running best, and each older one is replaced by the best from it on. A monotonic queue
     * would branch on every value, and the processor cannot foresee which way.
     */
    final class OfWords implements ExtremeFrame {
        private final WordQueue keys = new WordQueue();
        private final long flip;
        private final int column;
        private final boolean floating;
        private final boolean decimal;
        private final int scale;
        private final long width;

        private int older;
        private long newerBest = Long.MIN_VALUE;

        private OfWords(boolean greatest, int column, RelDataType type, long width) {
            this.flip = greatest ? 0 : -1;
            this.column = column;
            this.floating = Kind.of(type).isFloating();
            this.decimal = Kind.of(type) == Kind.DECIMAL;
            this.scale = Types.scale(type);
            this.width = width;
        }

        @Override
        public void advance(long position, Batch rows, int row, Batch results) {
            move(position, rows, row);
            if (keys.size() == 0) {
                return;
            }
            if (floating) {
                results.setDouble(0, Double.longBitsToDouble(inOrder(best())));
            } else if (decimal) {
                results.setDecimal(0, best() >> 63, best());
            } else {
                results.setLong(0, best());
            }
        }

        @Override
        public void move(long position, Batch rows, int row) {
            if (keys.hasLeft(position, width)) {
                if (older == 0) {
                    turnOver();
                }
                older--;
                keys.dropOldest();
            }
            if (rows.isNull(row, column)) {
                return;
            }
            long key = flip
                    ^ (floating
                            ? inOrder(Double.doubleToLongBits(rows.getDouble(row, column)))
                            : rows.getLong(row, column));
            newerBest = Math.max(newerBest, key);
            if (width != ALL_ROWS || keys.size() == 0) {
                keys.add(position, key);
            }
        }

        @Override
        public @Nullable Object value() {
            if (keys.size() == 0) {
                return null;
            }
            long word = best();
            if (decimal) {
                return BigDecimal.valueOf(word, scale);
            }
            return floating ? (Object) Double.longBitsToDouble(inOrder(word)) : (Object) word;
        }

        private long best() {
            return flip ^ (older == 0 ? newerBest : Math.max(keys.get(0), newerBest));
        }

        private void turnOver() {
            older = keys.size();
            long best = Long.MIN_VALUE;
            for (int index = older - 1; index >= 0; index--) {
                best = Math.max(best, keys.get(index));
                keys.set(index, best);
            }
            newerBest = Long.MIN_VALUE;
        }

        /** A double's bits as a long that sorts as the double does, with NaN on top; it is its own inverse. */
        private static long inOrder(long bits) {
            return bits ^ ((bits >> 63) >>> 1);
        }
    }

    /** Values of any other kind, in a monotonic queue: it holds only those that no later one beats, so the oldest is the answer. */
    final class OfObjects implements ExtremeFrame {
        private final Deque<Entry> entries = new ArrayDeque<>(1);
        private final int sign;
        private final int column;
        private final long width;

        private record Entry(long position, Object value, Object key) {}

        private OfObjects(boolean greatest, int column, long width) {
            this.sign = greatest ? 1 : -1;
            this.column = column;
            this.width = width;
        }

        @Override
        public void advance(long position, Batch rows, int row, Batch results) {
            move(position, rows, row);
            results.set(0, value());
        }

        @Override
        public void move(long position, Batch rows, int row) {
            if (!entries.isEmpty() && position - entries.getFirst().position() >= width) {
                entries.removeFirst();
            }
            Object value = rows.get(row, column);
            if (value == null) {
                return;
            }
            Object key = ValueOrder.sortKey(value, rows.type(column));
            while (!entries.isEmpty() && sign * Values.compare(entries.getLast().key(), key) <= 0) {
                entries.removeLast();
            }
            if (width != ALL_ROWS || entries.isEmpty()) {
                entries.addLast(new Entry(position, value, key));
            }
        }

        @Override
        public @Nullable Object value() {
            return entries.isEmpty() ? null : entries.getFirst().value();
        }
    }
}
