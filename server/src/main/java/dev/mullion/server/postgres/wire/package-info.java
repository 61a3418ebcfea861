/** The bytes of PostgreSQL's protocol 3.0: how messages are framed, and how values are spelled in text and in binary. */
@NullMarked
package dev.mullion.server.postgres.wire;

import org.jspecify.annotations.NullMarked;
