/** The one type system of every plan, and the Java values that stand for each type. Uses only Calcite. */
@NullMarked
package dev.mullion.plan.type;

import org.jspecify.annotations.NullMarked;
