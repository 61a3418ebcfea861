package dev.mullion.engine.language.bind;

/** What a name that WITH has declared stands for. */
interface NamedQuery {
    String name();

    /** Its rows, for a query that stands in that environment. */
    Relation use(Environment user);
}
