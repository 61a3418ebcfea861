package dev.mullion.engine.stored.continuous;

import dev.mullion.engine.stored.range.Ticks;
import dev.mullion.plan.Each;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/**
 * Holds windows until the transactions that were open when they could have closed have ended, since those may have
 * rows for them. Used by one thread at a time.
 */
final class TransactionHold {
    /** Most transactions are over within this, which saves their windows a whole poll. */
    private static final Duration SECOND_LOOK = Duration.ofMillis(25);

    private Map<String, Open> open = Map.of();
    private long lastClosable = Ticks.MINUS_INFINITY;
    private List<String> awaited = List.of();

    /** A transaction, which began after the windows before {@code spares} could close. */
    private record Open(String words, long spares, long seenNanos) {}

    /** What the last poll's windows wait for, in words; empty if nothing. */
    Optional<String> awaited() {
        return awaited.isEmpty() ? Optional.empty() : Optional.of(String.join(", ", awaited));
    }

    /** Of the windows from one start up to another, gives the start of the first that must wait. */
    long release(long next, long closable, WindowedPlan plan, ContinuousOptions pace, Poll poll) {
        awaited = List.of();
        if (closable <= next || pace.maxWait().isZero()) {
            return closable;
        }
        Map<String, Open> before = open;
        List<Open> holding = look(closable, plan, pace, poll);
        lastClosable = closable;
        if (holding.stream().anyMatch(each -> !before.containsValue(each))) {
            LockSupport.parkNanos(SECOND_LOOK.toNanos());
            holding = look(closable, plan, pace, poll);
        }
        awaited = holding.stream().map(Open::words).sorted().limit(5).toList();
        return holding.stream().mapToLong(Open::spares).min().orElse(closable);
    }

    private List<Open> look(long closable, WindowedPlan plan, ContinuousOptions pace, Poll poll) {
        long now = System.nanoTime();
        Map<String, Open> found = new HashMap<>();
        plan.arrivals().stream()
                .map(input -> input.table().table().source())
                .distinct()
                .forEach(source -> poll.openTransactions(source)
                        .forEach((name, words) -> found.computeIfAbsent(
                                source + " " + name,
                                key -> open.getOrDefault(key, new Open(words + " of " + source, lastClosable, now)))));
        open = found;
        return Each.filter(
                found.values(),
                each -> each.spares < closable
                        && Duration.ofNanos(now - each.seenNanos).compareTo(pace.maxWait()) < 0);
    }
}
