package dev.mullion.engine.scope;

import dev.mullion.engine.error.Position;
import dev.mullion.engine.value.DecimalScales;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How far one statement has come, written by its stages for whoever watches. Thread-safe. */
public final class Progress {
    private volatile List<Read> reads = List.of();
    private volatile Holding holding = Tenant.SERVER.hold(0);
    private final AtomicLong written = new AtomicLong();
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

    /** Some columns of a table that a plan reads. */
    public record Read(String source, String schema, String table, List<String> columns) {}

    public List<Read> reads() {
        return reads;
    }

    /** The memory that it holds, on its user's account. The server's own work is on nobody's. */
    public Holding holding() {
        return holding;
    }

    /** Begins a statement. Those of one script may share their progress. */
    public void begin(Holding account) {
        holding = account;
        reads = List.of();
        written.set(0);
    }

    /** The rows that it has saved so far. */
    public AtomicLong written() {
        return written;
    }

    public void reads(List<Read> tables) {
        reads = List.copyOf(tables);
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
