/** The SQL of PostgreSQL. Uses {@code capability} and {@code standard}. */
@NullMarked
package dev.mullion.dialects.postgresql;

import org.jspecify.annotations.NullMarked;
