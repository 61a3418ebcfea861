package dev.mullion.integration.differential.model;

import java.util.Optional;

/** A whole query. With {@code algebra}, it is written in the algebra if that can say it. */
public record Query(Relation relation, boolean algebra) {
    public String text(String source) {
        return (algebra ? AlgebraText.of(relation, source) : Optional.<String>empty())
                .orElseGet(() -> new SqlText(source, false).query(relation));
    }

    /** Whether the order of its rows is part of its answer. */
    public boolean isOrdered() {
        Relation top = relation instanceof Relation.Chosen chosen && !chosen.distinct() ? chosen.input() : relation;
        return top instanceof Relation.Sorted sorted && !sorted.order().isEmpty();
    }

    public boolean hasWindow() {
        return Parts.within(relation)
                .anyMatch(part -> part instanceof Relation.Windowed || part instanceof Relation.Top);
    }
}
