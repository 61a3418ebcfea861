/** Shows a physical plan, where each part runs and why, as text and as JSON. Uses {@code physical}. */
@NullMarked
package dev.mullion.engine.plan.explain;

import org.jspecify.annotations.NullMarked;
