/** A server as {@code serve} runs it: an engine and an endpoint that follow a config. May use the other server packages but the command line. */
@NullMarked
package dev.mullion.server.serve;

import org.jspecify.annotations.NullMarked;
