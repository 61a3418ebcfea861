package dev.mullion.dialects.capability;

import dev.mullion.plan.type.Kind;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/**
 * An expression as written for one dialect, with what is known of it.
 *
 * @param text safe to put beside any operator
 * @param ordered whether the source's own order of its values is known to be ours, so that it needs no order key; a
 *     column may say so, as one under a code-point collation does
 */
public record Sql(String text, RelDataType type, boolean nullable, boolean ordered, Origin origin) {
    /** Where a value comes from. */
    public sealed interface Origin {}

    /** An expression, or a column of a derived table. */
    public record Computed() implements Origin {}

    /** A constant. */
    public record Literal(@Nullable Object value) implements Origin {}

    /** A table's column; {@code reference} is its bare name in the statement, before any reading. */
    public record Stored(StoredColumn column, String reference) implements Origin {}

    /**
     * An expression that has a cheaper text, in which a column is not checked. A misfit there shows in the result, so an
     * aggregate may take that text and have the column's {@code read} check its own result.
     */
    public record Unchecked(StoredColumn column, String text) implements Origin {}

    public Kind kind() {
        return Kind.of(type);
    }

    /** The value, when this is a constant other than NULL. */
    public Optional<Object> constant() {
        return origin instanceof Literal literal ? Optional.ofNullable(literal.value()) : Optional.empty();
    }

    public Sql withText(String other) {
        return new Sql(other, type, nullable, ordered, origin);
    }
}
