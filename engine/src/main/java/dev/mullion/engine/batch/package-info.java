/** Rows in batches, and the streams and queues that carry them. Uses {@code scope} and {@code value}. */
@NullMarked
package dev.mullion.engine.batch;

import org.jspecify.annotations.NullMarked;
