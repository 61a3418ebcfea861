/**
 * Values in Java: their text, their order, and the functions of them that DuckDB lacks. Binding folds constants with the
 * same code that the executor calls for rows. Uses dialects and errors, and holds no expression.
 */
@NullMarked
package dev.mullion.engine.value;

import org.jspecify.annotations.NullMarked;
