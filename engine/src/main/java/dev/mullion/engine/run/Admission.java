package dev.mullion.engine.run;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.plan.physical.ConnectionNeeds;
import dev.mullion.engine.plan.physical.ConnectionNeeds.Share;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.ParallelReads;
import dev.mullion.engine.source.SourceConvention;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/**
 * Decides when a query may start. It takes its turn and all its connections at once, and holds nothing while it waits,
 * so a source that is slow keeps no query on other sources out. Thread-safe.
 */
final class Admission {
    private static final long CHECK_MILLIS = 100;

    /** How many full queues there may be, since each query that waits has a thread. */
    private static final int QUEUES = 4;

    private final QueueLimits turns;

    // All guarded by this.
    private final Set<Ticket> waiting = new LinkedHashSet<>();
    private final Set<Ticket> running = new HashSet<>();

    /** What one query holds until it is closed. */
    final class Ticket implements SpareConnections, AutoCloseable {
        private final Set<String> sources;
        private final Map<String, Share> shares;
        private final CountDownLatch admitted = new CountDownLatch(1);
        private final Runnable makeWay;

        private Ticket(ConnectionNeeds needs, Runnable makeWay) {
            this.sources = needs.sources();
            this.shares = new HashMap<>(needs.shares());
            this.makeWay = makeWay;
        }

        private boolean isFederated() {
            return sources.size() > 1;
        }

        /** Only while no query waits for the source, and unless forced, only from the first half of its pool. */
        @Override
        public int borrow(SourceConvention source, int wanted, ParallelReads when) {
            String name = source.getName();
            synchronized (Admission.this) {
                Share share = shares.get(name);
                if (share == null
                        || !running.contains(this)
                        || waiting.stream().anyMatch(other -> other.shares.containsKey(name))) {
                    return 0;
                }
                int most = when == ParallelReads.ALWAYS ? share.limit() : (share.limit() + 1) / 2;
                int free = most - inUse(name, other -> true);
                if (isFederated()) {
                    free = Math.min(
                            free, ConnectionNeeds.federatedLimit(share.limit()) - inUse(name, Ticket::isFederated));
                }
                int count = Math.max(0, Math.min(wanted, free));
                shares.put(name, new Share(share.count() + count, share.limit()));
                return count;
            }
        }

        @Override
        public void giveBack(SourceConvention source, int count) {
            synchronized (Admission.this) {
                shares.computeIfPresent(
                        source.getName(), (name, share) -> new Share(share.count() - count, share.limit()));
                admitWhatFits();
            }
        }

        @Override
        public void close() {
            leave(this);
        }
    }

    /** Why a query cannot start, and which of those that run could change that by ending. */
    private record Obstacle(String why, Predicate<Ticket> holders) {}

    Admission(QueueLimits turns) {
        this.turns = turns;
    }

    /**
     * Waits for the query's turn.
     *
     * @param makeWay called now and then, while another query waits for what this one was given; must not block
     */
    Ticket admit(ConnectionNeeds needs, QueryScope scope, Runnable makeWay) {
        Ticket ticket = new Ticket(needs, makeWay);
        try {
            if (!scope.isNested() && !enter(ticket)) {
                await(ticket, scope);
            }
            return ticket;
        } catch (RuntimeException failure) {
            ticket.close();
            throw failure;
        }
    }

    private synchronized boolean enter(Ticket ticket) {
        waiting.add(ticket);
        admitWhatFits();
        if (running.contains(ticket)) {
            return true;
        }
        long ahead = waiting.stream()
                        .filter(other -> other.sources.equals(ticket.sources))
                        .count()
                - 1;
        if (ahead >= turns.queued() || waiting.size() > QUEUES * turns.queued()) {
            // So that it may find room when it is sent again.
            holders(ticket).forEach(holder -> holder.makeWay.run());
            throw ErrorCode.BUSY.error("busy: " + why(ticket) + ", and the queue is full (limits.queued_queries)");
        }
        return false;
    }

    private void await(Ticket ticket, QueryScope scope) {
        long deadline = System.nanoTime() + turns.longestWait().toNanos();
        scope.progress().queued(true);
        try {
            while (!ticket.admitted.await(CHECK_MILLIS, TimeUnit.MILLISECONDS)) {
                scope.check();
                if (System.nanoTime() - deadline > 0) {
                    throw ErrorCode.BUSY.error("busy for " + QueryRunner.words(turns.longestWait())
                            + " (limits.queue_timeout): " + why(ticket));
                }
                holders(ticket).forEach(holder -> holder.makeWay.run());
            }
        } catch (InterruptedException interrupted) {
            throw MullionException.interrupted();
        } finally {
            scope.progress().queued(false);
        }
    }

    private synchronized void leave(Ticket ticket) {
        if (running.remove(ticket) || waiting.remove(ticket)) {
            admitWhatFits();
        }
    }

    /** In order of arrival. One that lacks a source's connections keeps later ones from taking them as they come free. */
    private void admitWhatFits() {
        Set<String> promised = new HashSet<>();
        for (Ticket ticket : List.copyOf(waiting)) {
            if (ticket.shares.keySet().stream().noneMatch(promised::contains)
                    && obstacle(ticket).isEmpty()) {
                waiting.remove(ticket);
                running.add(ticket);
                ticket.admitted.countDown();
                continue;
            }
            ticket.shares.forEach((source, share) -> {
                if (!promised.contains(source) && inUse(source, other -> true) > share.limit() - share.count()) {
                    promised.add(source);
                }
            });
        }
    }

    private Optional<Obstacle> obstacle(Ticket ticket) {
        for (Map.Entry<String, Share> entry : ticket.shares.entrySet()) {
            String source = entry.getKey();
            Share share = entry.getValue();
            if (inUse(source, other -> true) > share.limit() - share.count()
                    || (ticket.isFederated()
                            && inUse(source, Ticket::isFederated)
                                    > ConnectionNeeds.federatedLimit(share.limit()) - share.count())) {
                return Optional.of(new Obstacle(
                        "the connections to " + source + " are in use (pool_size: " + share.limit() + ")",
                        other -> other.shares.containsKey(source)));
            }
        }
        // Without this exception, queries that wait on slow sources could take every turn.
        boolean alone =
                !ticket.isFederated() && running.stream().noneMatch(other -> other.sources.equals(ticket.sources));
        return running.size() < turns.running() || alone
                ? Optional.empty()
                : Optional.of(new Obstacle(
                        turns.running() + " queries are running (limits.concurrent_queries)", other -> true));
    }

    private int inUse(String source, Predicate<Ticket> counted) {
        int sum = 0;
        for (Ticket ticket : running) {
            Share share = ticket.shares.get(source);
            sum += share != null && counted.test(ticket) ? share.count() : 0;
        }
        return sum;
    }

    private synchronized String why(Ticket ticket) {
        return obstacle(ticket).map(Obstacle::why).orElse("earlier queries are waiting for its sources");
    }

    private synchronized List<Ticket> holders(Ticket ticket) {
        return obstacle(ticket).stream()
                .flatMap(obstacle -> running.stream().filter(obstacle.holders()))
                .toList();
    }
}
