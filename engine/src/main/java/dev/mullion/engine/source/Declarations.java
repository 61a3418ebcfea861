package dev.mullion.engine.source;

import java.util.List;
import java.util.Optional;

/** The keys and the comments that a database has for its tables. */
public record Declarations(List<Key> keys, List<Comment> comments) {
    public static final Declarations NONE = new Declarations(List.of(), List.of());

    /** What a key says of its columns. */
    public enum Sort {
        PRIMARY,
        UNIQUE,
        FOREIGN
    }

    /** Some columns of one table. */
    public record Columns(String schema, String table, List<String> names) {}

    /**
     * A constraint.
     *
     * @param name empty if it has none of its own
     * @param target present for a foreign key
     */
    public record Key(Sort sort, String name, Columns columns, Optional<Target> target) {}

    /** What a foreign key refers to, and its actions as SQL spells them. */
    public record Target(Columns columns, String onUpdate, String onDelete) {}

    /** A comment on a column, or with an empty one, on its table. */
    public record Comment(String schema, String table, String column, String text) {}
}
