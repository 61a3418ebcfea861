/** The SQL of Trino. Uses {@code capability} and {@code standard}. */
@NullMarked
package dev.mullion.dialects.trino;

import org.jspecify.annotations.NullMarked;
