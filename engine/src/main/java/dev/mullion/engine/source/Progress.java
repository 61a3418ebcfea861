package dev.mullion.engine.source;

import java.util.Collection;
import java.util.List;

/** How far one statement has come, written by its stages for whoever watches. Thread-safe. */
public final class Progress {
    private volatile List<String> sources = List.of();
    private volatile boolean queued;
    private volatile boolean guessing;

    /** The sources that its plan reads. */
    public List<String> sources() {
        return sources;
    }

    public void reads(Collection<String> names) {
        sources = List.copyOf(names);
    }

    /** Whether it is waiting for its turn. */
    public boolean isQueued() {
        return queued;
    }

    public void queued(boolean waiting) {
        queued = waiting;
    }

    /** Whether its plan rests on a guess, which may prove wrong as it runs. */
    public boolean isGuessing() {
        return guessing;
    }

    public void guesses() {
        guessing = true;
    }
}
