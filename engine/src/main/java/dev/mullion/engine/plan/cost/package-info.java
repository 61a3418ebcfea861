/**
 * Guesses how many rows each operator gives, from the sources' statistics. A guess only ever chooses among plans that
 * have the same answer. Uses only the dialects module's vocabulary.
 */
@NullMarked
package dev.mullion.engine.plan.cost;

import org.jspecify.annotations.NullMarked;
