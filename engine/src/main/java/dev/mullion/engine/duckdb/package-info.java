/** Starts a DuckDB in this process, and moves batches into and out of it. Uses {@code batch}. */
@NullMarked
package dev.mullion.engine.duckdb;

import org.jspecify.annotations.NullMarked;
