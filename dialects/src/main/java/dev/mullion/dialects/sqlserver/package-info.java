/** The SQL of SQL Server. Uses {@code capability} and {@code standard}. */
@NullMarked
package dev.mullion.dialects.sqlserver;

import org.jspecify.annotations.NullMarked;
