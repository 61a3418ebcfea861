/** The SQL of DuckDB. Uses {@code capability} and {@code standard}. */
@NullMarked
package dev.mullion.dialects.duckdb;

import org.jspecify.annotations.NullMarked;
