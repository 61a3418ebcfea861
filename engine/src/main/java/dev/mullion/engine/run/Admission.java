package dev.mullion.engine.run;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.plan.physical.ConnectionNeeds;
import dev.mullion.engine.plan.physical.ConnectionNeeds.Share;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.scope.Tenant;
import dev.mullion.engine.source.ParallelReads;
import dev.mullion.engine.source.SourceConvention;
import dev.mullion.plan.Each;
import java.util.Comparator;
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
 * so a source that is slow keeps no query on other sources out. Users take turns, and the last connections are kept
 * for those who have none. Thread-safe.
 */
final class Admission {
    private static final long CHECK_MILLIS = 100;

    /** How many full queues there may be, since each query that waits has a thread. */
    private static final int QUEUES = 4;

    /** The part of a queue that a user has however many others wait. */
    private static final int SURE_PART = 8;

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
        private final Tenant tenant;

        private Ticket(ConnectionNeeds needs, Tenant tenant, Runnable makeWay) {
            this.tenant = tenant;
            this.sources = needs.sources();
            this.shares = new HashMap<>(needs.shares());
            this.makeWay = makeWay;
        }

        private boolean isOf(Ticket other) {
            return tenant.name().equals(other.tenant.name());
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
                int most = when == ParallelReads.ALWAYS
                        ? share.limit() - keptFrom(this, share.limit(), true)
                        : (share.limit() + 1) / 2;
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
        Ticket ticket = new Ticket(needs, scope.progress().holding().tenant(), makeWay);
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
        List<Ticket> own = Each.filter(waiting, other -> other.isOf(ticket) && !other.equals(ticket));
        long ahead = own.stream()
                .filter(other -> other.sources.equals(ticket.sources))
                .count();
        boolean crowded = waiting.size() > QUEUES * turns.queued() && own.size() >= turns.queued() / SURE_PART;
        if (ahead >= turns.queued() || crowded) {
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

    /** In fair order. One that lacks a source's connections keeps later ones from taking them as they come free. */
    private void admitWhatFits() {
        Set<String> promised = new HashSet<>();
        Ticket refused = null;
        for (Ticket ticket : inFairOrder()) {
            // A flood is mostly of one query, and looking at each would slow every other user's start.
            if (refused != null
                    && ticket.isOf(refused)
                    && ticket.sources.equals(refused.sources)
                    && ticket.shares.equals(refused.shares)) {
                continue;
            }
            if (ticket.shares.keySet().stream().noneMatch(promised::contains)
                    && obstacle(ticket).isEmpty()) {
                waiting.remove(ticket);
                running.add(ticket);
                ticket.admitted.countDown();
                continue;
            }
            refused = ticket;
            ticket.shares.forEach((source, share) -> {
                if (!promised.contains(source) && inUse(source, other -> true) > share.limit() - share.count()) {
                    promised.add(source);
                }
            });
        }
    }

    /** Each user's in order of arrival. Between users, first an admin's first, and then whoever has the fewest. */
    private List<Ticket> inFairOrder() {
        if (waiting.size() < 2) {
            return List.copyOf(waiting);
        }
        Multiset<String> counts = HashMultiset.create(Each.map(running, ticket -> ticket.tenant.name()));
        Map<Ticket, Integer> places = Maps.toMap(waiting, ticket -> {
            int before = counts.add(ticket.tenant.name(), 1);
            return before == 0 && ticket.tenant.admin() ? -1 : before;
        });
        return ImmutableList.sortedCopyOf(Comparator.comparing(places::get), waiting);
    }

    /** How many of a pool a query must leave free: some for other users if its own has one, else one for an admin. */
    private static int keptFrom(Ticket ticket, int pool, boolean hasOne) {
        int forOthers = ticket.tenant.admin() ? 0 : Math.min(pool / 2, ticket.tenant.others());
        return hasOne ? forOthers : Math.min(forOthers, pool > 2 ? 1 : 0);
    }

    private Optional<Obstacle> obstacle(Ticket ticket) {
        long own = running.stream().filter(ticket::isOf).count();
        if (own >= ticket.tenant.queries()) {
            return Optional.of(new Obstacle(
                    ticket.tenant.name() + " has " + own + " queries running (user_queries)", ticket::isOf));
        }
        for (Map.Entry<String, Share> entry : ticket.shares.entrySet()) {
            String source = entry.getKey();
            Share share = entry.getValue();
            int used = inUse(source, other -> true);
            int kept = used == 0 ? 0 : keptFrom(ticket, share.limit(), inUse(source, ticket::isOf) > 0);
            if (used > share.limit() - kept - share.count()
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
        boolean adminsFirst = own == 0 && ticket.tenant.admin() && ticket.tenant.others() > 0;
        return running.size() < turns.running() - keptFrom(ticket, turns.running(), own > 0) || alone || adminsFirst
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
