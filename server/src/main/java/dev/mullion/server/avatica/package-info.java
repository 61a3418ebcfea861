/** Serves an engine over Avatica's protocol on HTTP. Uses the engine, {@code access} and {@code config}. */
@NullMarked
package dev.mullion.server.avatica;

import org.jspecify.annotations.NullMarked;
