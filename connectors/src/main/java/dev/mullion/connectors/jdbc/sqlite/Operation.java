package dev.mullion.connectors.jdbc.sqlite;

import org.jspecify.annotations.Nullable;

/** A scalar function. It asks for its operands before it raises an error, since a NULL among them comes first. */
@FunctionalInterface
interface Operation {
    /** A value of any kind, or one as {@link SqliteEncoding} holds it. */
    @Nullable
    Object apply(SqliteOperands operands);
}
