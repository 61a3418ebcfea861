/** Connections, statements, their limits and their rows, whatever the protocol. Uses the engine and {@code config}. */
@NullMarked
package dev.mullion.server.client;

import org.jspecify.annotations.NullMarked;
