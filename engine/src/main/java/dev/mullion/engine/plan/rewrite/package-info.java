/**
 * Rules that reshape a plan without changing its answer, so that more of it can reach a source. They do not know what
 * any source can take. Uses {@code rule} and {@code cost}.
 */
@NullMarked
package dev.mullion.engine.plan.rewrite;

import org.jspecify.annotations.NullMarked;
