/** The SQL of H2. Uses {@code capability} and {@code standard}. */
@NullMarked
package dev.mullion.dialects.h2;

import org.jspecify.annotations.NullMarked;
