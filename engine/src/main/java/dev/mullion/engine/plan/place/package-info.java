/**
 * Rules that move operators into their sources' conventions, or keep them and say why. Uses {@code rewrite} and the
 * catalog.
 */
@NullMarked
package dev.mullion.engine.plan.place;

import org.jspecify.annotations.NullMarked;
