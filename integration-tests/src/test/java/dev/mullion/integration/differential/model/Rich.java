package dev.mullion.integration.differential.model;

/** A value of a type that is written as text, and that may have several spellings. An array is written as JSON. */
public record Rich(Type type, String text) {
    @Override
    public String toString() {
        return text;
    }
}
