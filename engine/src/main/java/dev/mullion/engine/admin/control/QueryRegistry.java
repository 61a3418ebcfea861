package dev.mullion.engine.admin.control;

import dev.mullion.engine.access.User;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.plan.Each;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** The statements that are running, and the latest that have ended. Thread-safe. */
public final class QueryRegistry {
    private static final int RECENT = 1_000;
    private static final int LONGEST_TEXT = 10_000;

    private final List<Consumer<QueryRecord>> listeners = new CopyOnWriteArrayList<>();

    // Both guarded by this.
    private final Map<String, TrackedQuery> running = new LinkedHashMap<>();
    private final Deque<QueryRecord> recent = new ArrayDeque<>();

    /** Tells the listener of each statement as it ends, on the thread that ends it, so it must be quick. */
    public void listen(Consumer<QueryRecord> listener) {
        listeners.add(listener);
    }

    /** Enters a statement. Cancelling the scope ends it, and killing it cancels the scope. */
    public TrackedQuery begin(User user, String text, QueryScope scope) {
        // Random, so that an id says nothing of others' queries, and one from before a restart names none.
        String id = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
        TrackedQuery query = new TrackedQuery(id, user.name(), shortened(text), scope, this::ended);
        synchronized (this) {
            running.put(id, query);
        }
        scope.onCancel(() -> scope.reason().ifPresent(query::fail));
        return query;
    }

    /** Those that the user may see, the latest first: their own, or for an admin everyone's. */
    public synchronized List<QueryRecord> list(User user) {
        return Stream.concat(running.values().stream().map(TrackedQuery::now), recent.stream())
                .filter(query -> user.controls(query.user()))
                .sorted(Comparator.comparing(QueryRecord::started).reversed())
                .toList();
    }

    /** Those of all users that have not ended. */
    public synchronized List<QueryRecord> running() {
        return Each.map(running.values(), TrackedQuery::now);
    }

    /** Stops a running statement. Another user's is as unknown as one that never was, except to an admin. */
    public void kill(String id, User user) {
        TrackedQuery query;
        synchronized (this) {
            query = running.get(id);
        }
        if (query == null || !user.controls(query.now().user())) {
            throw ErrorCode.INVALID_ARGUMENT.error("no running query has that id; system.queries lists them");
        }
        query.cancel(ErrorCode.CANCELLED.error("the query was killed by " + user.name()));
    }

    /** Stops every running statement that is chosen. */
    public void cancel(Predicate<QueryRecord> chosen, MullionException why) {
        List<TrackedQuery> all;
        synchronized (this) {
            all = List.copyOf(running.values());
        }
        all.stream().filter(query -> chosen.test(query.now())).forEach(query -> query.cancel(why));
    }

    private void ended(QueryRecord query) {
        synchronized (this) {
            running.remove(query.id());
            recent.addFirst(query);
            if (recent.size() > RECENT) {
                recent.removeLast();
            }
        }
        for (Consumer<QueryRecord> listener : listeners) {
            try {
                listener.accept(query);
            } catch (RuntimeException failure) {
                LoggerFactory.getLogger(QueryRegistry.class).warn("A query listener failed", failure);
            }
        }
    }

    private static String shortened(String text) {
        if (text.length() <= LONGEST_TEXT) {
            return text;
        }
        boolean splitsPair = Character.isLowSurrogate(text.charAt(LONGEST_TEXT));
        return text.substring(0, splitsPair ? LONGEST_TEXT - 1 : LONGEST_TEXT) + "...";
    }
}
