/** The driver for Db2. Uses {@code driver}. */
@NullMarked
package dev.mullion.connectors.jdbc.db2;

import org.jspecify.annotations.NullMarked;
