package dev.mullion.engine.stream;

import dev.mullion.dialects.type.Kind;
import dev.mullion.dialects.type.Values;
import dev.mullion.engine.source.Batch;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * MIN or MAX by a monotonic queue: it holds only the values that no later one beats, so the oldest is the answer. Each
 * value enters once and leaves once.
 */
sealed interface Extreme extends FrameState {
    static Extreme of(boolean greatest, int column, Kind kind, long width) {
        return kind.isInteger() || kind.isFloating()
                ? new OfWords(greatest, column, kind.isFloating(), width)
                : new OfObjects(greatest, column, width);
    }

    void move(long position, Batch rows, int row);

    /** The frame's extreme; any integer as a Long, and any floating-point number as a Double. */
    @Nullable
    Object value();

    /** Numbers that fit a word, each held as a key that is greater where the number is better. */
    final class OfWords implements Extreme {
        private final Words keys = new Words();
        private final long flip;
        private final int column;
        private final boolean floating;
        private final long width;

        private OfWords(boolean greatest, int column, boolean floating, long width) {
            this.flip = greatest ? 0 : -1;
            this.column = column;
            this.floating = floating;
            this.width = width;
        }

        @Override
        public void advance(long position, Batch rows, int row, Batch results) {
            move(position, rows, row);
            if (keys.size() == 0) {
                return;
            }
            if (floating) {
                results.setDouble(0, Double.longBitsToDouble(inOrder(keys.get(0) ^ flip)));
            } else {
                results.setLong(0, keys.get(0) ^ flip);
            }
        }

        @Override
        public void move(long position, Batch rows, int row) {
            if (keys.hasLeft(position, width)) {
                keys.dropOldest();
            }
            if (rows.isNull(row, column)) {
                return;
            }
            long key = flip
                    ^ (floating
                            ? inOrder(Double.doubleToLongBits(rows.getDouble(row, column)))
                            : rows.getLong(row, column));
            while (keys.size() > 0 && keys.get(keys.size() - 1) <= key) {
                keys.dropNewest();
            }
            if (width != ALL_ROWS || keys.size() == 0) {
                keys.add(position, key);
            }
        }

        @Override
        public @Nullable Object value() {
            if (keys.size() == 0) {
                return null;
            }
            long word = keys.get(0) ^ flip;
            return floating ? (Object) Double.longBitsToDouble(inOrder(word)) : (Object) word;
        }

        /** A double's bits as a long that sorts as the double does, with NaN on top; it is its own inverse. */
        private static long inOrder(long bits) {
            return bits ^ ((bits >> 63) >>> 1);
        }
    }

    /** Values of any other kind. */
    final class OfObjects implements Extreme {
        private final Deque<Entry> entries = new ArrayDeque<>(1);
        private final int sign;
        private final int column;
        private final long width;

        private record Entry(long position, Object value) {}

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
            while (!entries.isEmpty() && sign * Values.compare(entries.getLast().value(), value) <= 0) {
                entries.removeLast();
            }
            if (width != ALL_ROWS || entries.isEmpty()) {
                entries.addLast(new Entry(position, value));
            }
        }

        @Override
        public @Nullable Object value() {
            return entries.isEmpty() ? null : entries.getFirst().value();
        }
    }
}
