package dev.mullion.engine.admin.dictionary;

import dev.mullion.engine.value.routine.CatalogRoutines;

/** A table, a view, or the index that stands for a key. */
record ListedRelation(int oid, Namespace namespace, String name, Sort sort) {
    /** Each has a letter in {@code pg_class.relkind}. */
    enum Sort {
        TABLE("r"),
        VIEW("v"),
        INDEX("i");

        final String letter;

        Sort(String letter) {
            this.letter = letter;
        }
    }

    String qualifiedName() {
        return CatalogRoutines.quoted(namespace.name()) + "." + CatalogRoutines.quoted(name);
    }
}
