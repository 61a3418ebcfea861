package dev.mullion.engine.session;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.source.TableName;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Which feature writes which of the sources' tables, so that two never share one. Thread-safe. */
public final class SinkOwners {
    private final Map<String, Function<TableName, Optional<String>>> byKind = new ConcurrentHashMap<>();

    /**
     * Enters a feature.
     *
     * @param kind what it calls one of its writers, such as "rollup"
     * @param owner the name of one that writes a table
     */
    public void add(String kind, Function<TableName, Optional<String>> owner) {
        byKind.put(kind, owner);
    }

    /** Fails if a writer of any other kind has the table. */
    public void requireFree(String kind, TableName table) {
        byKind.forEach((other, owner) -> {
            Optional<String> name = other.equals(kind) ? Optional.empty() : owner.apply(table);
            if (name.isPresent()) {
                throw ErrorCode.DUPLICATE_NAME.error(table + " is already written by " + other + " " + name.get()
                        + ", and one would remove the other's rows; name another table");
            }
        });
    }
}
