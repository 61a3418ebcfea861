/** The one Java evaluator of functions of plain values. Uses {@code value}. */
@NullMarked
package dev.mullion.engine.value.scalar;

import org.jspecify.annotations.NullMarked;
