/** The rolling operator, which computes a window in Java over ordered batches. Uses {@code batch}. */
@NullMarked
package dev.mullion.engine.run.window;

import org.jspecify.annotations.NullMarked;
