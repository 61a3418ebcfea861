/**
 * Chooses among exact placements by what each should cost, and by what each did cost when a query of the same shape last ran.
 * It is the only part of planning that remembers runs.
 */
@NullMarked
package dev.mullion.engine.plan.weigh;

import org.jspecify.annotations.NullMarked;
