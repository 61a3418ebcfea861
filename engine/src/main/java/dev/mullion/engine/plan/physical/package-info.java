/** Charges a placed plan for its work before it runs, from the row estimates and from how each operator is computed. */
@NullMarked
package dev.mullion.engine.plan.physical;

import org.jspecify.annotations.NullMarked;
