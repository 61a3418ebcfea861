package dev.mullion.engine.stored.continuous;

import dev.mullion.engine.access.User;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.error.Suggestions;
import dev.mullion.engine.language.bind.BoundQuery;
import dev.mullion.engine.language.parse.ContinuousCommand;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Caller;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.source.TableName;
import dev.mullion.engine.store.StoreLayout;
import dev.mullion.engine.store.StoredJson;
import dev.mullion.engine.store.Transaction;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Each;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The continuous queries in the store, and the statements that change them. Thread-safe. */
final class ContinuousRegistry {
    private static final StoreLayout LAYOUT = new StoreLayout(
            "continuous", "CREATE TABLE continuous_queries (id VARCHAR NOT NULL, definition VARCHAR NOT NULL)");
    private static final String LOADING = "Reading the continuous queries";
    private static final Duration RETRY = Duration.ofSeconds(1);

    private final Engine engine;
    private final ContinuousSinks sinks;
    private final Map<String, SinkFollower> followers = new ConcurrentSkipListMap<>();

    /** Held while a statement changes a query, which may wait for a sink; readers do not take it. */
    private final Object changes = new Object();

    private boolean loaded; // guarded by this

    ContinuousRegistry(ContinuousSinks sinks) {
        this.engine = sinks.engine();
        this.sinks = sinks;
    }

    /** Has a server resume the queries. The store is not opened before it starts, and may be in use even then. */
    void resumeOnStart() {
        engine.scheduler().schedule(LOADING, RETRY, scope -> {
            if (load()) {
                engine.scheduler().unschedule(LOADING);
            }
            return RETRY.multipliedBy(5);
        });
    }

    /** A query's text and errors name its tables, so only an admin sees it. */
    List<List<@Nullable Object>> rows(User user) {
        return user.admin() ? Each.map(all(), SinkFollower::row) : List.of();
    }

    void create(ContinuousCommand.Create create, Caller caller, QueryScope scope) {
        synchronized (changes) {
            if (find(new Name(create.name().text(), false)).isPresent()) {
                if (create.ifMissing()) {
                    return;
                }
                throw ErrorCode.DUPLICATE_NAME.error("there is already a continuous query " + create.name());
            }
            List<StoredContinuousQuery> others = Each.map(all(), SinkFollower::standing);
            StoredContinuousQuery standing =
                    new ContinuousCreation(sinks, create, others).check(new Poll(engine, caller, scope));
            engine.store().write(LAYOUT, transaction -> save(transaction, standing));
            synchronized (this) {
                if (load() && !followers.containsKey(standing.name())) {
                    follow(standing);
                }
            }
        }
    }

    /** The name of a query that writes the table. */
    Optional<String> writerOf(TableName table) {
        return all().stream()
                .map(SinkFollower::standing)
                .filter(standing -> standing.sink().equals(table))
                .map(StoredContinuousQuery::name)
                .findFirst();
    }

    void change(ContinuousCommand.Change change, QueryScope scope) {
        alter(change.name(), standing -> {
            StoredContinuousQuery changed = standing.with(change.options());
            if (changed.recomputes()) {
                BoundQuery bound = new Poll(engine, changed.caller(engine), scope).bind(changed.parsed());
                ContinuousCreation.checkRecomputing(
                        changed,
                        new WindowedPlan(bound.plan(), changed.starts()),
                        Each.map(all(), SinkFollower::standing));
            }
            return changed;
        });
    }

    void alter(Name name, UnaryOperator<StoredContinuousQuery> change) {
        synchronized (changes) {
            SinkFollower follower = find(name).orElseThrow(() -> unknown(name));
            StoredContinuousQuery changed = change.apply(follower.standing());
            engine.store().write(LAYOUT, transaction -> save(transaction, changed));
            follower.change(changed);
        }
    }

    void drop(ContinuousCommand.Drop drop, QueryScope scope) {
        synchronized (changes) {
            if (drop.ifExists() && find(drop.name()).isEmpty()) {
                return;
            }
            SinkFollower follower = find(drop.name()).orElseThrow(() -> unknown(drop.name()));
            engine.store().write(LAYOUT, transaction -> remove(transaction, follower.standing()));
            followers.remove(follower.standing().name());
            follower.drop(scope);
        }
    }

    private List<SinkFollower> all() {
        return load() ? List.copyOf(followers.values()) : List.of();
    }

    /** Reads the store once it exists, and tells whether it does. */
    private synchronized boolean load() {
        if (!loaded && engine.store().exists()) {
            engine.store()
                    .read(
                            LAYOUT,
                            transaction -> transaction.query(
                                    "SELECT definition FROM continuous_queries",
                                    row -> StoredJson.read(row.getString(1), StoredContinuousQuery.class)))
                    .orElse(List.of())
                    .forEach(this::follow);
            loaded = true;
        }
        return loaded;
    }

    private void follow(StoredContinuousQuery standing) {
        SinkFollower follower = new SinkFollower(sinks, standing);
        followers.put(standing.name(), follower);
        follower.start();
    }

    private Optional<SinkFollower> find(Name name) {
        return name.matches(all(), follower -> follower.standing().name()).stream()
                .findFirst();
    }

    private MullionException unknown(Name name) {
        return ErrorCode.UNKNOWN_TABLE.error(
                "there is no continuous query " + name + Suggestions.didYouMean(name.text(), followers.keySet()));
    }

    private static void save(Transaction transaction, StoredContinuousQuery standing) {
        remove(transaction, standing);
        transaction.update("INSERT INTO continuous_queries VALUES (?, ?)", standing.id(), StoredJson.write(standing));
    }

    private static void remove(Transaction transaction, StoredContinuousQuery standing) {
        transaction.update("DELETE FROM continuous_queries WHERE id = ?", standing.id());
    }
}
