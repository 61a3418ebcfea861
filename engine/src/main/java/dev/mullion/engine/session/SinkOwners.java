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
        writerOf(table, kind).ifPresent(writer -> {
            throw ErrorCode.DUPLICATE_NAME.error(table + " is already written by " + writer
                    + ", and one would remove the other's rows; name another table");
        });
    }

    /** The kind and the name of a writer of the table, of any kind but one. */
    public Optional<String> writerOf(TableName table, String except) {
        return byKind.entrySet().stream()
                .filter(kind -> !kind.getKey().equals(except))
                .flatMap(kind -> kind.getValue().apply(table).map(name -> kind.getKey() + " " + name).stream())
                .findFirst();
    }
}
