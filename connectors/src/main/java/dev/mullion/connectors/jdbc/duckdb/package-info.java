/** The driver for DuckDB. Uses {@code driver}. */
@NullMarked
package dev.mullion.connectors.jdbc.duckdb;

import org.jspecify.annotations.NullMarked;
