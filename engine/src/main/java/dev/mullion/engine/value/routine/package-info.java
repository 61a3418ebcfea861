/** The functions that the engine computes in Java, a value at a time. Uses {@code value} and {@code scalar}. */
@NullMarked
package dev.mullion.engine.value.routine;

import org.jspecify.annotations.NullMarked;
