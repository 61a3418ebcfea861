package dev.mullion.engine.scope;

import dev.mullion.engine.error.Position;
import dev.mullion.engine.value.DecimalScales;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How far one statement has come, written by its stages for whoever watches. Thread-safe. */
public final class Progress {
    private volatile List<String> sources = List.of();
    private volatile boolean queued;
    private volatile boolean guessing;
    private final AtomicReference<@Nullable Scaling> scaling = new AtomicReference<>();

    /**
     * The scales with which a statement is bound.
     *
     * @param query the text under which they are remembered
     * @param inherited whether they began as those of an earlier run
     * @param sites where in the text each site stands
     */
    public record Scaling(String query, DecimalScales scales, boolean inherited, Map<String, Position> sites) {}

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

    /** Empty until a query has been bound. */
    public Optional<Scaling> scaling() {
        return Optional.ofNullable(scaling.get());
    }

    public Scaling scaling(Supplier<Scaling> first) {
        return Objects.requireNonNull(scaling.updateAndGet(now -> now == null ? first.get() : now));
    }

    public void rescale(Scaling next) {
        scaling.set(next);
    }

    /** Notes the sites of a query, if it is the statement's own. */
    public void place(String query, Map<String, Position> sites) {
        scaling()
                .filter(now -> query.contains(now.query()))
                .ifPresent(now -> rescale(new Scaling(now.query(), now.scales(), now.inherited(), sites)));
    }
}
