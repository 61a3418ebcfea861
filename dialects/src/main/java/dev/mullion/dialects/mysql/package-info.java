/** The SQL of MySQL and MariaDB. Uses {@code capability} and {@code standard}. */
@NullMarked
package dev.mullion.dialects.mysql;

import org.jspecify.annotations.NullMarked;
