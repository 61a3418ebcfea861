/** Who a statement runs for, and what they were granted. Uses {@code error} and {@code value}. */
@NullMarked
package dev.mullion.engine.access;

import org.jspecify.annotations.NullMarked;
