package dev.mullion.connectors.jdbc;

import dev.mullion.connectors.jdbc.driver.JdbcCatalog;
import dev.mullion.dialects.capability.Dialect;
import dev.mullion.dialects.capability.SqlTable;
import dev.mullion.dialects.capability.StoredColumn;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.plan.Each;
import dev.mullion.plan.Statistics;
import dev.mullion.plan.TableIndex;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/** Finds what guides the plans for one table: its rows, its columns' statistics and its indexes. */
record TableMeasures(Database database, QueryScope scope, String schema, String name) {
    /** A table with no statistics is counted this far, which is enough to weigh it as a large one. */
    private static final int MOST_COUNTED = 200_000;

    /** Below this, an index changes no choice. */
    private static final int LEAST_INDEXED_ROWS = 1_000;

    SqlTable table(String source, List<StoredColumn> columns) {
        JdbcCatalog.Measured measured = measured();
        OptionalLong rows = measured.rows().isPresent() ? measured.rows() : counted();
        long count = rows.orElse(0);
        Map<String, Statistics> statistics = new HashMap<>();
        measured.columns().forEach(row -> statistics.put(row.get(0), StatisticsRow.read(row, count)));
        List<TableIndex> indexes = count < LEAST_INDEXED_ROWS
                ? List.of()
                : optional(connection -> database.driver().metadata().indexes(connection, schema, name))
                        .orElse(List.of());
        Each.filter(indexes, index -> index.unique() && index.columns().size() == 1)
                .forEach(key -> statistics.putIfAbsent(
                        key.columns().get(0), new Statistics(OptionalDouble.of((double) count), 0, Optional.empty())));
        return new SqlTable(source, schema, name, columns, rows, statistics, indexes, "");
    }

    private JdbcCatalog.Measured measured() {
        Dialect dialect = database.dialect();
        if (dialect.rowEstimateQuery().isEmpty()) {
            return optional(connection ->
                            database.driver().metadata().measured(connection, dialect.tableName(schema, name)))
                    .flatMap(measured -> measured)
                    .filter(measured -> measured.rows().isPresent())
                    .orElse(new JdbcCatalog.Measured(OptionalLong.empty(), List.of()));
        }
        OptionalLong rows = database.call(scope, this::rows);
        return new JdbcCatalog.Measured(rows, rows.isEmpty() ? List.of() : statistics());
    }

    /** What the dialect's query for the rows gives. If that fails, it may have ended the connection's transaction. */
    OptionalLong rows(Connection connection) {
        try {
            return JdbcSchema.ask(
                            connection, database.dialect().rowEstimateQuery().orElseThrow(), schema, name, 1)
                    .stream()
                    .map(row -> row.get(0))
                    .filter(count -> !count.isEmpty())
                    .mapToLong(count -> (long) Double.parseDouble(count))
                    .filter(count -> count >= 0)
                    .findFirst();
        } catch (SQLException closed) {
            return OptionalLong.empty();
        }
    }

    /** A view may take any time, so it is not counted. */
    private OptionalLong counted() {
        Dialect dialect = database.dialect();
        return !dialect.countsUnanalysed()
                ? OptionalLong.empty()
                : optional(connection -> {
                            if (!database.driver().metadata().isStored(connection, schema, name)) {
                                return OptionalLong.empty();
                            }
                            try (Statement statement = connection.createStatement()) {
                                statement.setQueryTimeout(1);
                                ResultSet count = statement.executeQuery("SELECT COUNT(*) FROM (SELECT 1 FROM "
                                        + dialect.tableName(schema, name) + " LIMIT " + MOST_COUNTED + ") first_rows");
                                return count.next() ? OptionalLong.of(count.getLong(1)) : OptionalLong.empty();
                            }
                        })
                        .orElse(OptionalLong.empty());
    }

    private List<List<String>> statistics() {
        return database.dialect()
                .statisticsQuery()
                .flatMap(text ->
                        optional(connection -> JdbcSchema.ask(connection, text, schema, name, StatisticsRow.WIDTH)))
                .orElse(List.of());
    }

    /** They may never have been gathered, or be closed to this login; the table can still be read. */
    private <T> Optional<T> optional(Database.Work<T> work) {
        return database.call(scope, connection -> {
            try {
                return Optional.of(work.on(connection));
            } catch (SQLException none) {
                return Optional.empty();
            }
        });
    }
}
