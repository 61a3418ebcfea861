/** The driver for PostgreSQL. Uses {@code driver} and {@code write}. */
@NullMarked
package dev.mullion.connectors.jdbc.postgresql;

import org.jspecify.annotations.NullMarked;
