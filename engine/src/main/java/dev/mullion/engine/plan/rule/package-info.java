/** The one shape of a rule, the record that it leaves, and the orders in which rules run. Uses only Calcite. */
@NullMarked
package dev.mullion.engine.plan.rule;

import org.jspecify.annotations.NullMarked;
