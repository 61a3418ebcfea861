package dev.mullion.engine.store;

import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Fragment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.apache.calcite.rel.type.RelDataType;

/**
 * A plan over the store's tables, run on one snapshot.
 *
 * @param inputs the tables, by the names under which the text reads them
 */
record StoreFragment(
        Store store, StoreLayout layout, String text, Map<String, StoreTable> inputs, List<RelDataType> types)
        implements Fragment.Streamed {
    @Override
    public BatchStream open(QueryScope scope) {
        Deque<Runnable> releases = new ArrayDeque<>();
        Runnable release = () -> {
            while (!releases.isEmpty()) {
                releases.pop().run();
            }
        };
        Map<String, StoreTable.Reading> readings = new LinkedHashMap<>();
        try {
            inputs.forEach((name, table) -> readings.put(name, table.read(scope)));
            Transaction transaction = store.begin(layout);
            releases.push(transaction::close);
            releases.push(transaction.stoppedBy(scope)::close);
            StringJoiner with = new StringJoiner(", ", "WITH ", " SELECT * FROM (" + text + ")");
            readings.forEach((name, reading) -> with.add(name + " ("
                    + StoreRows.names(
                            Objects.requireNonNull(inputs.get(name)).columns().size())
                    + ") AS NOT MATERIALIZED (" + reading.query(transaction, scope) + ")"));
            BatchStream rows = StoreRows.read(transaction, with.toString(), types);
            releases.push(rows::close);
            return BatchStream.of(rows::next, release);
        } catch (RuntimeException | Error failure) {
            release.run();
            throw failure;
        }
    }

    @Override
    public int innerQueries() {
        return (int) inputs.values().stream().filter(StoreTable::readsSources).count();
    }
}
