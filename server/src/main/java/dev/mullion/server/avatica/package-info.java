/** Avatica's protocol, as a thin layer on {@code client} and {@code http}. */
@NullMarked
package dev.mullion.server.avatica;

import org.jspecify.annotations.NullMarked;
