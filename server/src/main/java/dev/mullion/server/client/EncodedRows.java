package dev.mullion.server.client;

import dev.mullion.engine.batch.Batch;

/** Some rows of a result in the form in which a protocol sends them, so that answering a client only gathers them. */
public interface EncodedRows<E extends EncodedRows<E>> {
    /** A protocol's way to encode one result. It is called on a worker, and fails for a value that it cannot carry. */
    @FunctionalInterface
    interface Encoder<E> {
        /** The first rows of a batch. */
        E encode(Batch batch, int count);
    }

    int count();

    /** About how much memory they take. */
    long bytes();

    /** The rows from one index up to another. */
    E part(int from, int to);
}
