/**
 * PostgreSQL's protocol, as a sibling of Avatica's on the {@code client} layer: the socket, the login, and the
 * statements, portals, cursors and transactions of a connection.
 */
@NullMarked
package dev.mullion.server.postgres;

import org.jspecify.annotations.NullMarked;
