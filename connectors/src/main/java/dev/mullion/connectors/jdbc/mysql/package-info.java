/** The driver for MySQL and MariaDB. Uses {@code driver} and {@code write}. */
@NullMarked
package dev.mullion.connectors.jdbc.mysql;

import org.jspecify.annotations.NullMarked;
