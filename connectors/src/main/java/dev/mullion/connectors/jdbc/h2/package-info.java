/** The driver for H2. Uses {@code driver}. */
@NullMarked
package dev.mullion.connectors.jdbc.h2;

import org.jspecify.annotations.NullMarked;
