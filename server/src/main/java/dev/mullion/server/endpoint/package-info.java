/** The one port: Jetty, TLS, and the way from a request to a protocol or a page. */
@NullMarked
package dev.mullion.server.endpoint;

import org.jspecify.annotations.NullMarked;
