/** The driver for Trino. Uses {@code driver}. */
@NullMarked
package dev.mullion.connectors.jdbc.trino;

import org.jspecify.annotations.NullMarked;
