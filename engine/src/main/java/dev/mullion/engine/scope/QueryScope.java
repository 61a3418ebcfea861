package dev.mullion.engine.scope;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of a statement, as its parts see it: whether it was cancelled, and where its warnings go. Thread-safe. */
public final class QueryScope {
    private static final Logger LOG = LoggerFactory.getLogger(QueryScope.class);
    private static final Executor SOON = CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS);

    private final @Nullable QueryScope parent;
    private final Progress progress;
    private final boolean endless;
    private final Optional<Duration> ownTimeout;

    private volatile boolean muted;
    private volatile boolean nested;
    private volatile @Nullable SharedSnapshots moment;

    // All guarded by this.
    private final Set<Registration> registrations = new LinkedHashSet<>();
    private final Set<String> warnings = new LinkedHashSet<>();
    private @Nullable MullionException reason;

    public QueryScope() {
        this(null, false, Optional.empty());
    }

    private QueryScope(@Nullable QueryScope parent, boolean endless, Optional<Duration> ownTimeout) {
        this.parent = parent;
        this.progress = parent == null ? new Progress() : parent.progress;
        this.endless = endless;
        this.ownTimeout = ownTimeout;
    }

    /** A scope that is cancelled with this one and shares its warnings, but can also be cancelled alone. */
    public QueryScope child() {
        return adopt(new QueryScope(this, endless, ownTimeout));
    }

    /** A child in which planning and running may take any time, for background and endless work. */
    public QueryScope withoutDeadline() {
        return adopt(new QueryScope(this, true, ownTimeout));
    }

    /** A child with a time limit in place of the engine's, unless this scope has no deadline. */
    public QueryScope withTimeout(Duration timeout) {
        return adopt(new QueryScope(this, endless, Optional.of(timeout)));
    }

    /** A child for the queries that a running fragment makes. They share its turn: waiting for one could be for ever. */
    public QueryScope nested() {
        QueryScope child = child();
        child.nested = true;
        return child;
    }

    public boolean isNested() {
        return nested || (parent != null && parent.isNested());
    }

    /** A child whose reads share the moment's snapshots. */
    public QueryScope at(SharedSnapshots shared) {
        QueryScope child = child();
        child.moment = shared;
        return child;
    }

    public Optional<SharedSnapshots> moment() {
        return moment != null || parent == null ? Optional.ofNullable(moment) : parent.moment();
    }

    /** A child whose warnings go nowhere. */
    public QueryScope muted() {
        QueryScope child = child();
        child.muted = true;
        return child;
    }

    private QueryScope adopt(QueryScope child) {
        onCancel(() -> reason().ifPresent(child::cancel));
        return child;
    }

    /** How long planning, and then running, may take here, given the engine's limit; empty if there is no deadline. */
    public Optional<Duration> timeout(Duration usual) {
        return endless ? Optional.empty() : Optional.of(ownTimeout.orElse(usual));
    }

    public Progress progress() {
        return progress;
    }

    /** Why it was cancelled, if it was. */
    public synchronized Optional<MullionException> reason() {
        return Optional.ofNullable(reason);
    }

    public synchronized boolean isCancelled() {
        return reason != null;
    }

    /** An action that runs on cancel until this is closed. */
    public final class Registration implements AutoCloseable {
        private final Runnable action;
        private final boolean repeats;
        private boolean closed; // guarded by this

        private Registration(Runnable action, boolean repeats) {
            this.action = action;
            this.repeats = repeats;
        }

        private synchronized void fire() {
            if (closed) {
                return;
            }
            try {
                action.run();
            } catch (RuntimeException failure) {
                LOG.warn("A cancel action failed", failure);
            }
            if (repeats) {
                SOON.execute(this::fire);
            }
        }

        /** Waits for the action if it is running, so that it cannot reach a connection that was given back. */
        @Override
        public void close() {
            synchronized (this) {
                closed = true;
            }
            synchronized (QueryScope.this) {
                registrations.remove(this);
            }
        }
    }

    /** Runs the action when the query is cancelled; at once if it already is. */
    public Registration onCancel(Runnable action) {
        return register(new Registration(action, false));
    }

    /**
     * As {@link #onCancel}, and then again and again until it is closed. An embedded database forgets a cancel that
     * comes just before its statement starts.
     */
    public Registration onCancelRepeatedly(Runnable action) {
        return register(new Registration(action, true));
    }

    private Registration register(Registration registration) {
        synchronized (this) {
            if (reason == null) {
                registrations.add(registration);
                return registration;
            }
        }
        registration.fire();
        return registration;
    }

    /** Stops the query. The first reason given is the one reported, so a source's failure outranks its echoes. */
    public void cancel(MullionException why) {
        List<Registration> waiting;
        synchronized (this) {
            if (reason != null) {
                return;
            }
            reason = why;
            waiting = List.copyOf(registrations);
        }
        waiting.forEach(Registration::fire);
    }

    public void cancel() {
        // Every query's end comes here several times, and an exception is costly to make.
        if (!isCancelled()) {
            cancel(ErrorCode.CANCELLED.error("the query was cancelled"));
        }
    }

    /** Throws the reason if the query was cancelled. */
    public synchronized void check() {
        if (reason != null) {
            throw reason;
        }
    }

    /** Waits for work that cannot itself be told to stop, but only until this is cancelled. */
    public <T> T await(CompletableFuture<T> work) {
        CompletableFuture<T> own = work.copy();
        Registration waking = onCancel(() -> own.cancel(false));
        try (waking) {
            return own.join();
        } catch (CancellationException | CompletionException failure) {
            check();
            throw MullionException.of(Objects.requireNonNullElse(failure.getCause(), failure));
        }
    }

    /** Tells the user something that does not stop the query. */
    public void warn(String warning) {
        if (parent != null && !muted) {
            parent.warn(warning);
        }
        synchronized (this) {
            warnings.add(warning);
        }
    }

    /** The warnings so far; complete once the last row has been read. */
    public synchronized List<String> warnings() {
        return List.copyOf(warnings);
    }
}
