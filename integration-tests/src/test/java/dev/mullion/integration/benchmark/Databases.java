package dev.mullion.integration.benchmark;

import com.google.common.collect.Maps;
import com.mongodb.ConnectionString;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.tpch.TpchData;
import dev.mullion.plan.Each;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bson.Document;
import org.postgresql.PGConnection;

/** The three databases that every contender reads, and how they are filled. */
record Databases(TestDatabase postgres, TestDatabase mysql, String mongoUrl) {
    /** Of the star: four in PostgreSQL, four in MySQL and three in MongoDB. */
    static final int DIMENSIONS = 11;

    private static final int EVENTS = 1_000_000;
    private static final int CLICKS = 500_000;
    private static final int SALES = 500_000;
    private static final int DIMENSION_ROWS = 2_000;
    static final int TICKS = 2_000_000;
    private static final int TICKERS = 500;
    private static final int SECTORS = 20;

    /** TPC-H's tables, each with its primary key. */
    private static final Map<String, String> LARGE = Map.of(
            "lineitem", "l_orderkey, l_linenumber",
            "orders", "o_orderkey",
            "partsupp", "ps_partkey, ps_suppkey",
            "part", "p_partkey");

    private static final Map<String, String> SMALL =
            Map.of("customer", "c_custkey", "supplier", "s_suppkey", "nation", "n_nationkey", "region", "r_regionkey");

    /** A database that was there before this run. */
    record Given(String name, String url) implements TestDatabase {}

    /** The rows of {@code names}, as after VALUES. */
    static String names() {
        return IntStream.range(0, TICKERS)
                .mapToObj(index -> String.format(Locale.ROOT, "('T%03d', 'sector %d')", index, index % SECTORS))
                .collect(Collectors.joining(", "));
    }

    /** What each table that is not in PostgreSQL stands for, in an engine that has MySQL's tables in this schema. */
    static Map<String, String> mysqlTables(String schema) {
        return Stream.concat(Stream.of("names", "events", "dim5", "dim6", "dim7", "dim8"), SMALL.keySet().stream())
                .collect(Collectors.toMap(table -> table, table -> "SELECT * FROM " + schema + "." + table));
    }

    static void loadTicks(TestDatabase postgres, String table, long rows) {
        postgres.execute(
                "CREATE TABLE " + table + " (id bigint NOT NULL, ticker varchar(8) NOT NULL, t timestamp NOT NULL,"
                        + " price numeric(10,2) NOT NULL, qty integer NOT NULL)",
                "SELECT setseed(0.5)",
                "INSERT INTO " + table + " SELECT i, 'T' || lpad((i % " + TICKERS + ")::text, 3, '0'),"
                        + " timestamp '2026-01-01' + i * interval '1 second', 50 + random() * 100, 1 + random() * 999"
                        + " FROM generate_series(1, " + rows + ") i",
                "ALTER TABLE " + table + " ADD PRIMARY KEY (id)",
                "CREATE INDEX ON " + table + " (ticker, t)",
                "CREATE INDEX ON " + table + " (t)",
                "VACUUM ANALYZE " + table);
    }

    /** Loads the tables that are not there yet. */
    void fill(boolean ticks, boolean tpch) {
        if (ticks && lacks(postgres, "ticks")) {
            loadTicks(postgres, "ticks", TICKS);
        }
        if (ticks && lacks(mysql, "names")) {
            mysql.createTable("names", "ticker VARCHAR(8) NOT NULL PRIMARY KEY, sector VARCHAR(20) NOT NULL", names());
            analyseInMySql("names", "sector");
        }
        if (ticks) {
            loadOthers();
        }
        if (tpch) {
            LARGE.keySet().stream().filter(table -> lacks(postgres, table)).forEach(this::loadLarge);
            SMALL.keySet().stream().filter(table -> lacks(mysql, table)).forEach(this::loadSmall);
        }
    }

    private void loadOthers() {
        if (lacks(mysql, "events")) {
            mysql.createTable(
                    "events",
                    "id INTEGER NOT NULL PRIMARY KEY, kind VARCHAR(12) NOT NULL, amount INTEGER NOT NULL",
                    "");
            mysql.insert("events", Each.index(EVENTS, Databases::event));
            analyseInMySql("events", "kind, amount");
        }
        if (lacks(postgres, "sales")) {
            postgres.execute(
                    "CREATE TABLE sales AS SELECT n % 1000 AS amount, "
                            + String.join(
                                    ", ",
                                    Each.index(
                                            DIMENSIONS,
                                            index -> "abs(hashint4(n * 16 + %d)) %% %d AS k%d"
                                                    .formatted(index, DIMENSION_ROWS, index + 1)))
                            + " FROM generate_series(1, " + SALES + ") n",
                    "VACUUM ANALYZE sales");
        }
        try (MongoClient client = MongoClients.create(mongoUrl)) {
            MongoDatabase documents = client.getDatabase(mongoDatabase());
            loadDocuments(
                    documents, "clicks", List.of("id", "kind", "amount"), () -> Each.index(CLICKS, Databases::event));
            for (int number = 1; number <= DIMENSIONS; number++) {
                String table = "dim" + number;
                List<List<Object>> rows = Each.index(
                        DIMENSION_ROWS,
                        id -> List.of(id, "label " + id % 7, Math.floorMod((table + id * 31).hashCode(), 10)));
                TestDatabase database = number <= 4 ? postgres : mysql;
                if (number > 8) {
                    loadDocuments(documents, table, List.of("id", "label", "weight"), () -> rows);
                } else if (lacks(database, table)) {
                    database.createTable(
                            table,
                            "id INTEGER NOT NULL PRIMARY KEY, label VARCHAR(12) NOT NULL, weight INTEGER NOT NULL",
                            "");
                    database.insert(table, rows);
                    database.execute((number <= 4 ? "ANALYZE " : "ANALYZE TABLE ") + table);
                }
            }
        }
    }

    String mongoDatabase() {
        return new ConnectionString(mongoUrl).getDatabase();
    }

    private static List<Object> event(int id) {
        return List.of(id, "kind " + id % 200, (int) (id * 7919L % 100_003));
    }

    private static void loadDocuments(
            MongoDatabase database, String name, List<String> fields, Supplier<List<List<Object>>> rows) {
        if (database.getCollection(name).estimatedDocumentCount() == 0) {
            database.getCollection(name)
                    .insertMany(Each.map(
                            rows.get(),
                            row -> new Document(Maps.toMap(fields, field -> row.get(fields.indexOf(field))))));
        }
    }

    static boolean lacks(TestDatabase database, String table) {
        try (Connection connection = database.connect();
                ResultSet found = connection
                        .getMetaData()
                        .getTables(connection.getCatalog(), connection.getSchema(), table, null)) {
            boolean absent = !found.next();
            if (absent) {
                System.err.println("Loading " + table);
            }
            return absent;
        } catch (SQLException failure) {
            throw new IllegalStateException("cannot reach " + database.name(), failure);
        }
    }

    private void loadLarge(String table) {
        TpchData.create(postgres, TpchTable.getTable(table), 1, rows -> copy(table, rows));
        postgres.execute("ALTER TABLE " + table + " ADD PRIMARY KEY (" + LARGE.get(table) + ")");
        Optional.ofNullable(
                        Map.of("lineitem", "l_partkey", "orders", "o_custkey").get(table))
                .ifPresent(column -> postgres.execute("CREATE INDEX ON " + table + " (" + column + ")"));
        postgres.execute("VACUUM ANALYZE " + table);
    }

    /** TPC-H's text holds no tab, line break or backslash. */
    private void copy(String table, List<List<Object>> rows) {
        String lines = rows.stream()
                .map(row -> row.stream().map(String::valueOf).collect(Collectors.joining("\t", "", "\n")))
                .collect(Collectors.joining());
        try (Connection connection = postgres.connect()) {
            connection
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyIn("COPY " + table + " FROM STDIN", new StringReader(lines));
        } catch (SQLException | IOException failure) {
            throw new IllegalStateException("cannot load " + table, failure);
        }
    }

    private void loadSmall(String name) {
        TpchTable<?> table = TpchTable.getTable(name);
        TpchData.create(mysql, table, 1, rows -> mysql.insert(name, rows));
        mysql.execute("ALTER TABLE " + name + " ADD PRIMARY KEY (" + SMALL.get(name) + ")");
        analyseInMySql(
                name,
                table.getColumns().stream()
                        .map(TpchColumn::getColumnName)
                        .filter(column -> !column.equals(SMALL.get(name)))
                        .collect(Collectors.joining(", ")));
    }

    /** Trino takes its estimates for columns without an index from histograms. */
    private void analyseInMySql(String table, String columns) {
        mysql.execute("ANALYZE TABLE " + table, "ANALYZE TABLE " + table + " UPDATE HISTOGRAM ON " + columns);
    }
}
