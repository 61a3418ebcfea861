package dev.mullion.engine.view;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Streams;
import dev.mullion.engine.bind.View;
import dev.mullion.engine.source.Name;
import dev.mullion.engine.store.Layout;
import dev.mullion.engine.store.Store;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The views in the store. One engine at a time has a store, so what was read once stays true. Thread-safe. */
final class Shelf {
    private static final Layout LAYOUT = new Layout(
            "views",
            "CREATE TABLE views (name VARCHAR PRIMARY KEY, owner VARCHAR NOT NULL, text VARCHAR NOT NULL,"
                    + " details VARCHAR NOT NULL)");

    private static final ObjectMapper JSON = new ObjectMapper();

    private final Store store;
    private final Runnable onChange;
    private volatile @Nullable Map<String, StoredView> loaded; // written only while holding this

    Shelf(Store store, Runnable onChange) {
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
                        transaction -> transaction.query("SELECT name, owner, text, details FROM views", Shelf::view))
                .orElse(List.of())
                .forEach(view -> views.put(view.name(), view));
        Map<String, StoredView> fixed = Collections.unmodifiableMap(views);
        loaded = fixed;
        return fixed;
    }

    private static String details(StoredView view) {
        ObjectNode details = JSON.createObjectNode();
        ArrayNode columns = details.putArray("columns");
        view.labels()
                .forEach(label ->
                        columns.addObject().put("label", label.inQuery()).put("name", label.name()));
        ArrayNode tables = details.putArray("tables");
        for (StoredView.Pin pin : view.pins()) {
            ArrayNode written = tables.addObject()
                    .put("source", pin.source())
                    .put("schema", pin.schema())
                    .put("table", pin.table())
                    .putArray("written");
            pin.written()
                    .forEach(
                            part -> written.addObject().put("text", part.text()).put("quoted", part.quoted()));
        }
        details.put("everyone", view.audience().everyone());
        view.audience().users().forEach(details.putArray("users")::add);
        return details.toString();
    }

    private static StoredView view(ResultSet row) throws SQLException {
        JsonNode details;
        try {
            details = JSON.readTree(row.getString("details"));
        } catch (JsonProcessingException damaged) {
            throw new SQLException("the view " + row.getString("name") + " is damaged", damaged);
        }
        return new StoredView(
                row.getString("name"),
                row.getString("owner"),
                row.getString("text"),
                each(details.path("columns"), column -> new View.Label(text(column, "label"), text(column, "name"))),
                each(details.path("tables"), Shelf::pin),
                new StoredView.Audience(
                        details.path("everyone").asBoolean(),
                        Set.copyOf(each(details.path("users"), JsonNode::asText))));
    }

    private static StoredView.Pin pin(JsonNode table) {
        return new StoredView.Pin(
                each(
                        table.path("written"),
                        part -> new Name(text(part, "text"), part.path("quoted").asBoolean())),
                text(table, "source"),
                text(table, "schema"),
                text(table, "table"));
    }

    private static String text(JsonNode object, String key) {
        return object.path(key).asText();
    }

    private static <T> List<T> each(JsonNode array, Function<JsonNode, T> reader) {
        return Streams.stream(array).map(reader).toList();
    }
}
