package dev.mullion.engine.stored.view;

import dev.mullion.engine.access.Audience;
import dev.mullion.engine.language.bind.View;
import dev.mullion.engine.language.function.Compatibility;
import dev.mullion.engine.store.Store;
import dev.mullion.engine.store.StoreLayout;
import dev.mullion.engine.store.StoredJson;
import dev.mullion.plan.Each;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The views in the store. One engine at a time has a store, so what was read once stays true. Thread-safe. */
final class ViewStore {
    private static final StoreLayout LAYOUT = new StoreLayout(
            "views",
            "CREATE TABLE views (name VARCHAR PRIMARY KEY, owner VARCHAR NOT NULL, text VARCHAR NOT NULL,"
                    + " details VARCHAR NOT NULL)");

    private final Store store;
    private final Runnable onChange;
    private volatile @Nullable Map<String, StoredView> loaded; // written only while holding this

    /** The column {@code details}. A change to it or to its parts, but for a new one that may be absent, is a change of format. */
    private record Details(
            List<Named> columns,
            List<StoredView.Pin> tables,
            boolean everyone,
            Set<String> users,
            @Nullable Compatibility compatibility) {}

    private record Named(String label, String name) {}

    ViewStore(Store store, Runnable onChange) {
        this.store = store;
        this.onChange = onChange;
    }

    /** Every view by its name, as they stood at one moment. */
    Map<String, StoredView> all() {
        Map<String, StoredView> views = loaded;
        return views == null ? load() : views;
    }

    /** Lets the edit change a copy of {@link #all}, and stores the outcome unless it throws. */
    synchronized void change(Consumer<Map<String, StoredView>> edit) {
        Map<String, StoredView> before = all();
        Map<String, StoredView> after = new TreeMap<>(before);
        edit.accept(after);
        if (after.equals(before)) {
            return;
        }
        try {
            store.write(LAYOUT, transaction -> {
                before.keySet().stream()
                        .filter(name -> !after.containsKey(name))
                        .forEach(name -> transaction.update("DELETE FROM views WHERE name = ?", name));
                after.values().stream()
                        .filter(view -> !view.equals(before.get(view.name())))
                        .forEach(view -> transaction.update(
                                "INSERT OR REPLACE INTO views VALUES (?, ?, ?, ?)",
                                view.name(),
                                view.owner(),
                                view.text(),
                                details(view)));
            });
        } finally {
            // A failed commit may or may not have reached the disk.
            loaded = null;
            onChange.run();
        }
    }

    private synchronized Map<String, StoredView> load() {
        if (!store.exists()) {
            return Map.of();
        }
        Map<String, StoredView> views = new TreeMap<>();
        store.read(
                        LAYOUT,
                        transaction ->
                                transaction.query("SELECT name, owner, text, details FROM views", ViewStore::view))
                .orElse(List.of())
                .forEach(view -> views.put(view.name(), view));
        Map<String, StoredView> fixed = Collections.unmodifiableMap(views);
        loaded = fixed;
        return fixed;
    }

    private static String details(StoredView view) {
        return StoredJson.write(new Details(
                Each.map(view.labels(), label -> new Named(label.inQuery(), label.name())),
                view.pins(),
                view.audience().everyone(),
                view.audience().users(),
                view.compatibility()));
    }

    private static StoredView view(ResultSet row) throws SQLException {
        Details details = StoredJson.read(row.getString("details"), Details.class);
        return new StoredView(
                row.getString("name"),
                row.getString("owner"),
                row.getString("text"),
                Each.map(details.columns(), column -> new View.Label(column.label(), column.name())),
                List.copyOf(details.tables()),
                new Audience(details.everyone(), Set.copyOf(details.users())),
                Compatibility.stored(details.compatibility()));
    }
}
