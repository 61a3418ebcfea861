/** The SQL of SQLite. Uses {@code capability} and {@code standard}. */
@NullMarked
package dev.mullion.dialects.sqlite;

import org.jspecify.annotations.NullMarked;
