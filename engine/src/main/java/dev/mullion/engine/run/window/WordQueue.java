package dev.mullion.engine.run.window;

/** A queue of 64-bit values, each with its row's position. It grows with what it holds, not with the frame. */
final class WordQueue {
    private long[] ring = new long[4];
    private int head;
    private int size;

    int size() {
        return size;
    }

    /** A value, counted from the oldest. */
    long get(int index) {
        return ring[slot(index) + 1];
    }

    /** Whether the oldest value lies outside the frame of so many rows that ends at the position. */
    boolean hasLeft(long position, long width) {
        return size > 0 && position - ring[head] >= width;
    }

    void add(long position, long value) {
        if (2 * size == ring.length) {
            long[] larger = new long[2 * ring.length];
            System.arraycopy(ring, head, larger, 0, ring.length - head);
            System.arraycopy(ring, 0, larger, ring.length - head, head);
            ring = larger;
            head = 0;
        }
        int slot = slot(size++);
        ring[slot] = position;
        ring[slot + 1] = value;
    }

    void dropOldest() {
        head = slot(1);
        size--;
    }

    void set(int index, long value) {
        ring[slot(index) + 1] = value;
    }

    private int slot(int index) {
        return (head + 2 * index) & (ring.length - 1);
    }
}
