package dev.mullion.integration.tpch;

import com.google.common.collect.Iterables;
import com.google.common.io.Resources;
import dev.mullion.integration.database.TestDatabase;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** TPC-H's tables and queries. */
public final class TpchData {
    /** The scale for which the library has answers. */
    private static final double ANSWERED_SCALE = 0.01;

    private static final int ROWS_AT_ONCE = 50_000;

    private TpchData() {}

    /** The one view, in Q15, becomes a common table expression. */
    public static String query(int number) {
        return resource(number, "sql")
                .replaceFirst("(?s)CREATE OR REPLACE VIEW (\\w+) AS(.*?);", "WITH $1 AS ($2)")
                .replaceAll("(?m)^--.*$|;", "")
                .strip();
    }

    static String resource(int number, String kind) {
        try {
            return Resources.toString(
                    Resources.getResource("io/trino/tpch/queries/q" + number + "." + kind), StandardCharsets.UTF_8);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Fills the tables at the scale that has answers. */
    public static void load(TestDatabase database, String... tables) {
        for (String name : tables) {
            TpchTable<?> table = TpchTable.getTable(name);
            create(database, table, ANSWERED_SCALE, rows -> database.insert(name, rows));
            if (database.name().equals("postgresql")) {
                // Without these, PostgreSQL scans a table again for each row of a correlated subquery.
                table.getColumns().stream()
                        .map(TpchColumn::getColumnName)
                        .filter(column -> column.endsWith("key"))
                        .forEach(column -> database.execute("CREATE INDEX ON " + name + " (" + column + ")"));
                database.execute("ANALYZE " + name);
            }
        }
    }

    /** Creates a table without keys, and hands its rows, some at a time, to what inserts them. */
    public static <E extends TpchEntity> void create(
            TestDatabase database, TpchTable<E> table, double scale, Consumer<List<List<Object>>> insert) {
        List<TpchColumn<E>> columns = table.getColumns();
        database.createTable(
                table.getTableName(),
                columns.stream()
                        .map(each -> each.getColumnName() + " " + type(each) + " NOT NULL")
                        .collect(Collectors.joining(", ")),
                "");
        for (List<E> entities : Iterables.partition(table.createGenerator(scale, 1, 1), ROWS_AT_ONCE)) {
            insert.accept(entities.stream()
                    .map(entity -> columns.stream()
                            .map(column -> value(column, entity))
                            .toList())
                    .toList());
        }
    }

    private static String type(TpchColumn<?> column) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> "BIGINT";
            case INTEGER -> "INTEGER";
            case DATE -> "DATE";
            case DOUBLE -> "DECIMAL(12,2)";
            case VARCHAR -> "VARCHAR(" + column.getType().getPrecision().orElseThrow() + ")";
        };
    }

    private static <E extends TpchEntity> Object value(TpchColumn<E> column, E entity) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> column.getIdentifier(entity);
            case INTEGER -> column.getInteger(entity);
            case DATE -> LocalDate.ofEpochDay(column.getDate(entity));
            case DOUBLE -> BigDecimal.valueOf(column.getDouble(entity)).setScale(2, RoundingMode.HALF_UP);
            case VARCHAR -> column.getString(entity);
        };
    }
}
