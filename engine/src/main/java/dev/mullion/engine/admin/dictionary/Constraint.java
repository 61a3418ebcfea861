package dev.mullion.engine.admin.dictionary;

import dev.mullion.engine.source.Declarations;
import java.util.List;
import java.util.Optional;

/**
 * A key of a table that the user sees.
 *
 * @param name unlike that of any table or other key of its schema
 * @param index present unless it is a foreign key
 * @param target present for a foreign key
 */
record Constraint(
        int oid,
        String name,
        ListedRelation table,
        Declarations.Key key,
        Optional<ListedRelation> index,
        Optional<ListedRelation> target) {
    Namespace namespace() {
        return table.namespace();
    }

    List<String> columns() {
        return key.columns().names();
    }

    List<String> targetColumns() {
        return key.target().map(other -> other.columns().names()).orElse(List.of());
    }

    /** As SQL spells its sort. */
    String words() {
        return key.sort() == Declarations.Sort.UNIQUE ? "UNIQUE" : key.sort() + " KEY";
    }
}
