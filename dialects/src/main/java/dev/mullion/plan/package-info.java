/**
 * The vocabulary of a plan: the operators, functions and constants that binding may produce and a dialect may be asked
 * to write. Built on Calcite's RelNode and RexNode. Uses {@code type}.
 */
@NullMarked
package dev.mullion.plan;

import org.jspecify.annotations.NullMarked;
