/** The little that is written to a {@code writable} database: rows of a sink, and the triggers of a change log. */
@NullMarked
package dev.mullion.connectors.jdbc.write;

import org.jspecify.annotations.NullMarked;
