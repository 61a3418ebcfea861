/** Finds the buckets that are out of date, and computes them: for good in a refresh, and for one query in the live form. */
@NullMarked
package dev.mullion.engine.stored.rollup.refresh;

import org.jspecify.annotations.NullMarked;
