/** Shows a plan, where each part runs and why, as text and as JSON. Uses {@code rewrite}, {@code place} and {@code execute}. */
@NullMarked
package dev.mullion.engine.plan.explain;

import org.jspecify.annotations.NullMarked;
