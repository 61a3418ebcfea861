/** The driver for SQL Server. Uses {@code driver}. */
@NullMarked
package dev.mullion.connectors.jdbc.sqlserver;

import org.jspecify.annotations.NullMarked;
