/**
 * What each dialect computes exactly, as data: one table a dialect, read by the writer, EXPLAIN, the capability report
 * and the tests. Anything a table does not list stays in the engine. Uses only the plan's vocabulary.
 */
@NullMarked
package dev.mullion.dialects.capability;

import org.jspecify.annotations.NullMarked;
