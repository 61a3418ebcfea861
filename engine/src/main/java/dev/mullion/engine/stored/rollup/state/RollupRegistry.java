package dev.mullion.engine.stored.rollup.state;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.error.Suggestions;
import dev.mullion.engine.store.Store;
import dev.mullion.engine.store.StoreLayout;
import dev.mullion.engine.store.StoredJson;
import dev.mullion.engine.store.Transaction;
import dev.mullion.engine.stored.range.TickRanges;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Each;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Every rollup, held in memory and changed only together with the store. Changes take turns and are short; reading
 * never waits. Thread-safe.
 */
public final class RollupRegistry {
    public static final StoreLayout LAYOUT = new StoreLayout(
            "rollups",
            "CREATE TABLE rollups (id VARCHAR NOT NULL, state VARCHAR NOT NULL)",
            "CREATE TABLE rollup_prints (id VARCHAR, tick BIGINT, row_count BIGINT, earliest BIGINT, hash DECIMAL(38, 0))");

    private final Store store;
    private final Map<String, RollupActivity> activities = new ConcurrentHashMap<>();

    /** Null until read from the store. Written only while holding this. */
    private volatile @Nullable List<Rollup> known;

    public RollupRegistry(Store store) {
        this.store = store;
    }

    /** Each after those that it reads. */
    public List<Rollup> all() {
        List<Rollup> rollups = known;
        return rollups != null ? rollups : store.exists() ? load() : List.of();
    }

    public Optional<Rollup> find(Name name) {
        return name.matches(all(), Rollup::name).stream().findFirst();
    }

    public Rollup named(Name name) {
        return find(name)
                .orElseThrow(() -> ErrorCode.UNKNOWN_TABLE.error("there is no rollup " + name
                        + Suggestions.didYouMean(name.text(), Each.map(all(), Rollup::name))));
    }

    /** The rollup as it is now. */
    public Rollup current(RollupDefinition earlier) {
        return Each.first(all(), rollup -> rollup.id().equals(earlier.id()))
                .orElseThrow(() -> ErrorCode.UNKNOWN_TABLE.error("the rollup " + earlier.name() + " has been dropped"));
    }

    /** The rollups that one reads directly. */
    public List<Rollup> below(Rollup rollup) {
        return Each.filter(all(), rollup::reads);
    }

    /** The rollup and all that it reads at any remove, each after those that it reads. */
    public List<Rollup> withAllBelow(Rollup rollup) {
        return reach(rollup, Rollup::reads);
    }

    /** The rollup and all that read it at any remove, each after those that it reads. */
    public List<Rollup> withAllAbove(Rollup rollup) {
        return reach(rollup, (lower, upper) -> upper.reads(lower));
    }

    /** By name, how many rollups lie under each that reads any, along the longest way down. */
    public Map<String, Integer> depths() {
        return depths(all());
    }

    public RollupActivity activity(Rollup rollup) {
        return activities.computeIfAbsent(rollup.id(), id -> new RollupActivity());
    }

    /** A transaction of the store, for rows. */
    public Transaction begin() {
        return store.begin(LAYOUT);
    }

    public synchronized void add(Rollup rollup) {
        try (Transaction transaction = begin()) {
            if (find(new Name(rollup.name(), false)).isPresent()) {
                throw ErrorCode.DUPLICATE_NAME.error("there is already a rollup " + rollup.name());
            }
            rollup.definition().dependencies().forEach(name -> named(new Name(name, true)));
            transaction.update("CREATE TABLE " + rollup.definition().storage() + " "
                    + rollup.definition().storedColumns());
            transaction.update("INSERT INTO rollups VALUES (?, ?)", rollup.id(), StoredJson.write(rollup));
            List<Rollup> next = Each.concat(all(), List.of(rollup));
            commit(transaction);
            publish(next);
        }
    }

    public synchronized void remove(Rollup rollup) {
        requireUnread(rollup);
        try (Transaction transaction = begin()) {
            transaction.update("DROP TABLE " + rollup.definition().storage());
            transaction.update("DELETE FROM rollup_prints WHERE id = ?", rollup.id());
            transaction.update("DELETE FROM rollups WHERE id = ?", rollup.id());
            List<Rollup> next = Each.filter(all(), other -> !other.id().equals(rollup.id()));
            commit(transaction);
            publish(next);
            activities.remove(rollup.id());
        }
    }

    public void requireUnread(Rollup rollup) {
        List<String> readers = all().stream()
                .filter(other -> other.reads(rollup))
                .map(Rollup::name)
                .toList();
        if (!readers.isEmpty()) {
            throw ErrorCode.INVALID_ARGUMENT.error(
                    rollup.name() + " is read by " + String.join(", ", readers) + "; drop those first, or add CASCADE");
        }
    }

    /** Changes one rollup, and whatever the function changes in the transaction. Gives the rollup as it then is. */
    public synchronized Rollup update(Rollup rollup, BiFunction<Rollup, Transaction, Rollup> change) {
        try (Transaction transaction = begin()) {
            Rollup changed = change.apply(current(rollup.definition()), transaction);
            publish(save(transaction, List.of(changed)));
            return changed;
        }
    }

    public synchronized void mark(Rollup rollup, StaleTimes dirt) {
        update(rollup, (now, transaction) -> now.with(now.dirt().plus(dirt)));
        arrive(rollup, dirt);
    }

    /** Keeps the message in memory even if the store is what failed. */
    public synchronized void fail(Rollup rollup, MullionException failure) {
        String message = failure.getMessage();
        try {
            update(rollup, (now, transaction) -> now.withError(String.valueOf(message)));
        } catch (MullionException alsoFailed) {
            LoggerFactory.getLogger(RollupRegistry.class).debug("Could not store a rollup's error", alsoFailed);
            activity(rollup).unsavedError = String.valueOf(message);
        }
    }

    /** The rollup as a refresh starts from it. Dirt that arrives from now on outlasts that refresh. */
    public synchronized Rollup beginRefresh(Rollup rollup) {
        activity(rollup).arrived = StaleTimes.NONE;
        return current(rollup.definition());
    }

    /**
     * Ends a refresh: its rows, what is known of them, and the dirt that they mean for others are one transaction.
     *
     * @param transaction with nothing uncommitted, so that its snapshot begins here
     * @param write replaces the rows, and tells what they then are
     * @param changed the buckets whose rows differ
     */
    public synchronized void endRefresh(
            Rollup rollup,
            Transaction transaction,
            Supplier<RollupContents> write,
            StaleTimes dealtWith,
            TickRanges changed) {
        Rollup now = current(rollup.definition());
        List<Export> exports = Each.map(
                now.exports(),
                export -> new Export(export.target(), export.pending().union(changed), export.version()));
        List<Rollup> readers = Each.filter(all(), other -> other.reads(now));
        List<Rollup> next = new ArrayList<>(List.of(now.with(write.get())
                .with(activity(now).arrived)
                .withExports(exports)
                .withError("")));
        readers.forEach(reader -> next.add(reader.with(reader.dirt().plus(reader.dirtFrom(now, changed)))));
        List<Rollup> saved = save(transaction, next);
        // After the commit, and before the dirt vanishes: a reader then finds it in its snapshot, here, or in the
        // state.
        activity(now).tell(dealtWith);
        activity(now).unsavedError = "";
        readers.forEach(reader -> arrive(reader, reader.dirtFrom(now, changed)));
        publish(saved);
    }

    private List<Rollup> reach(Rollup start, BiPredicate<Rollup, Rollup> link) {
        List<Rollup> all = all();
        Set<String> ids = new HashSet<>(Set.of(start.id()));
        Deque<Rollup> waiting = new ArrayDeque<>(List.of(start));
        while (!waiting.isEmpty()) {
            Rollup from = waiting.pop();
            all.stream().filter(to -> link.test(from, to) && ids.add(to.id())).forEach(waiting::add);
        }
        return Each.filter(all, rollup -> ids.contains(rollup.id()));
    }

    private void arrive(Rollup rollup, StaleTimes dirt) {
        RollupActivity activity = activity(rollup);
        activity.arrived = activity.arrived.plus(dirt);
    }

    private List<Rollup> save(Transaction transaction, List<Rollup> changed) {
        Map<String, Rollup> next = new LinkedHashMap<>();
        all().forEach(rollup -> next.put(rollup.id(), rollup));
        for (Rollup rollup : changed) {
            if (!rollup.equals(next.put(rollup.id(), rollup))) {
                transaction.update("UPDATE rollups SET state = ? WHERE id = ?", StoredJson.write(rollup), rollup.id());
            }
        }
        commit(transaction);
        return List.copyOf(next.values());
    }

    private void commit(Transaction transaction) {
        try {
            transaction.commit();
        } catch (MullionException failure) {
            // It may have reached the disk all the same.
            activities.values().forEach(activity -> activity.tell(StaleTimes.ALL));
            known = null;

            throw failure;
        }
    }

    private synchronized List<Rollup> load() {
        List<Rollup> rollups = known;
        return rollups != null
                ? rollups
                : publish(store.read(
                                LAYOUT,
                                transaction -> transaction.query(
                                        "SELECT state FROM rollups",
                                        row -> StoredJson.read(row.getString(1), Rollup.class)))
                        .orElse(List.of()));
    }

    private List<Rollup> publish(List<Rollup> rollups) {
        Map<String, Integer> depths = depths(rollups);
        List<Rollup> ordered = rollups.stream()
                .sorted(Comparator.comparing((Rollup rollup) -> depths.getOrDefault(rollup.name(), 0))
                        .thenComparing(Rollup::name))
                .toList();
        known = ordered;

        return ordered;
    }

    /** A rollup can only read older ones, which cannot be dropped before it, so there is no cycle and this ends. */
    private static Map<String, Integer> depths(List<Rollup> rollups) {
        Map<String, Integer> depths = new HashMap<>();
        Map<String, Integer> before;
        do {
            before = Map.copyOf(depths);
            for (Rollup rollup : rollups) {
                rollup.definition()
                        .dependencies()
                        .forEach(name -> depths.merge(rollup.name(), depths.getOrDefault(name, 0) + 1, Math::max));
            }
        } while (!depths.equals(before));
        return depths;
    }
}
