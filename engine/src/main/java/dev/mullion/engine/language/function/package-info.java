/**
 * The allow-list of scalar functions and operators: from a name and bound operands to a typed expression of the plan
 * vocabulary. Uses dialects and errors, and knows nothing of either language's syntax.
 */
@NullMarked
package dev.mullion.engine.language.function;

import org.jspecify.annotations.NullMarked;
