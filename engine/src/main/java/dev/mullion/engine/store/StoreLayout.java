package dev.mullion.engine.store;

import java.util.List;

/**
 * The tables that one feature keeps in the store.
 *
 * @param steps the statements that make them, each run once in a store's life; a change of format is a new last step
 */
public record StoreLayout(String feature, List<String> steps) {
    public StoreLayout(String feature, String... steps) {
        this(feature, List.of(steps));
    }
}
