/**
 * What runs in Java over ordered batches: the generators, the rolling window operator, and the way an endless input is
 * taken a slice at a time. Everything else in a plan is handed back to the executor, through {@link dev.mullion.engine.run.Host}.
 */
@NullMarked
package dev.mullion.engine.run.window;

import org.jspecify.annotations.NullMarked;
