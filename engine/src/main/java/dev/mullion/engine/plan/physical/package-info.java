/**
 * The immutable plan of all that a run will do, how it is chosen, and what it costs. Uses {@code place} and {@code
 * duckdb}.
 */
@NullMarked
package dev.mullion.engine.plan.physical;

import org.jspecify.annotations.NullMarked;
