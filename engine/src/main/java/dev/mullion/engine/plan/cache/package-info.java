/**
 * The plan cache: rewritten plans, by the shape of the statement that they came from. It uses parsing and binding, and
 * knows nothing of placement, which is done anew for every run.
 */
@NullMarked
package dev.mullion.engine.plan.cache;

import org.jspecify.annotations.NullMarked;
