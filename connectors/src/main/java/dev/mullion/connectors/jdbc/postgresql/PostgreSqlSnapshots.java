package dev.mullion.connectors.jdbc.postgresql;

import dev.mullion.connectors.jdbc.driver.SessionSetup;
import dev.mullion.connectors.jdbc.driver.Snapshots;
import dev.mullion.dialects.capability.SqlTable;
import dev.mullion.dialects.capability.StoredColumn;
import dev.mullion.dialects.capability.Version;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.plan.type.Kind;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.postgresql.PGConnection;

/** PostgreSQL's exported snapshots. A share is a range of a table's pages, or of a key's values. */
final class PostgreSqlSnapshots implements Snapshots {
    /** How many rows are looked at to cut a key's values into ranges. */
    private static final double SAMPLED_ROWS = 20_000;

    /** The table that the parameter names, and its partitions and heirs. */
    private static final String FAMILY = """
            WITH RECURSIVE family (id) AS (
              SELECT ?::regclass::oid
              UNION SELECT i.inhrelid FROM pg_catalog.pg_inherits i JOIN family ON i.inhparent = family.id)
            """;

    private static final String REPEATABLE = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; ";

    private static final String MEMBERS = " FROM pg_catalog.pg_class c JOIN family ON c.oid = family.id";

    @Override
    public boolean sharesByPlace(Version version) {
        return version.isAtLeast(14, 0);
    }

    /** A view may call anything, a foreign table is read afresh by each connection, and only a heap's places are pages. */
    @Override
    public Optional<String> export(Connection connection, SqlTable table) throws SQLException {
        begin(connection, table, "");
        return ask(
                        connection,
                        FAMILY + "SELECT pg_export_snapshot()" + MEMBERS
                                + " HAVING bool_and(c.relkind = 'p' OR c.relkind = 'r' AND c.relam IN (SELECT oid FROM pg_catalog.pg_am WHERE amname = 'heap'))",
                        name(connection, table))
                .stream()
                .findFirst();
    }

    @Override
    public void join(Connection connection, SqlTable table, String snapshot) throws SQLException {
        begin(connection, table, importing(connection, snapshot));
    }

    @Override
    public String name(Connection connection) throws SQLException {
        return ask(connection, "SELECT pg_export_snapshot()").get(0);
    }

    @Override
    public void adopt(Connection connection, String snapshot) throws SQLException {
        SessionSetup.run(connection, List.of(REPEATABLE + importing(connection, snapshot)));
    }

    /**
     * TRUNCATE and a rewriting ALTER TABLE give a table new storage, in which an earlier snapshot sees no row. Locking the
     * tables ahead would prevent that, but a later read could then wait behind a statement that waits for those locks.
     */
    static void requireUnreplaced(Connection connection) throws SQLException {
        List<String> replaced = ask(connection, """
        SELECT l.relation::regclass::text FROM pg_catalog.pg_locks l
        LEFT JOIN pg_catalog.pg_class c ON c.oid = l.relation
        WHERE l.pid = pg_backend_pid() AND l.locktype = 'relation'
          AND (c.oid IS NULL OR c.relkind IN ('r', 'm') AND c.relfilenode NOT IN (0, pg_relation_filenode(c.oid)))""");
        if (!replaced.isEmpty()) {
            throw ErrorCode.SOURCE_FAILED.passing(
                    replaced.get(0) + " was truncated or made anew between two reads of one statement; run it again");
        }
    }

    private static String importing(Connection connection, String snapshot) throws SQLException {
        return "SET TRANSACTION SNAPSHOT '"
                + connection.unwrap(PGConnection.class).escapeLiteral(snapshot) + "'; ";
    }

    /** Sorting text by its bytes saves a sixth of a window's time, beside an ICU collation. */
    @Override
    public StoredColumn unindexed(StoredColumn key) {
        return Kind.of(key.column().type()) == Kind.TEXT
                ? key.readAs(stored -> "(" + key.read().apply(stored) + " COLLATE \"C\")")
                : key;
    }

    @Override
    public List<String> shares(Connection connection, SqlTable table, Optional<StoredColumn> key, int count)
            throws SQLException {
        String name = name(connection, table);
        if (key.isEmpty()) {
            String query =
                    FAMILY + "SELECT max(pg_relation_size(c.oid)) / current_setting('block_size')::int" + MEMBERS;
            long pages = Long.parseLong(ask(connection, query, name).get(0));
            List<String> bounds = IntStream.range(1, count)
                    .mapToObj(share -> place(pages, share, count))
                    .toList();
            return ranges("ctid", bounds);
        }
        String stored = connection
                .unwrap(PGConnection.class)
                .escapeIdentifier(key.get().origin().name());
        String column = unindexed(key.get()).compared().apply(stored);
        List<String> shares = ranges(column, quantiles(connection, table, column, count));
        shares.set(0, "(" + shares.get(0) + " OR " + column + " IS NULL)");
        return shares;
    }

    /**
     * The lock is taken at once or not at all. A part that waited behind an ALTER TABLE, which waits for another part,
     * would wait for ever, and the server could not see why. A part is much of its table, which in the order of an
     * index would be read a page a row; a filter can still use its index, through a bitmap.
     */
    private static void begin(Connection connection, SqlTable table, String snapshot) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(REPEATABLE + snapshot + "LOCK TABLE "
                    + name(connection, table) + " IN ACCESS SHARE MODE NOWAIT;"
                    + " SET LOCAL max_parallel_workers_per_gather = 0; SET LOCAL enable_indexscan = off");
        }
    }

    /** A table of a page or so is cut within it. */
    private static String place(long pages, int share, int count) {
        return "'(" + pages * share / count + "," + (pages < count ? share * 8 : 0) + ")'::tid";
    }

    /** As quoted constants, which take the type of the column beside them. None if the sample has no value. */
    private static List<String> quantiles(Connection connection, SqlTable table, String column, int count)
            throws SQLException {
        double percent =
                100 * Math.min(1, SAMPLED_ROWS / Math.max(1, table.rowEstimate().orElse(1)));
        String fractions = IntStream.range(1, count)
                .mapToObj(share -> Double.toString((double) share / count))
                .collect(Collectors.joining(", "));
        return ask(
                connection,
                "SELECT quote_literal(unnest(percentile_disc(ARRAY[" + fractions
                        + "]::float8[]) WITHIN GROUP (ORDER BY " + column + "))) FROM " + name(connection, table)
                        + " TABLESAMPLE SYSTEM (" + percent + ")");
    }

    /** A range is held above every earlier bound, so none overlaps another even if the bounds are out of order. */
    private static List<String> ranges(String column, List<String> bounds) {
        List<String> ranges = new ArrayList<>();
        String above = "TRUE";
        for (String bound : bounds) {
            ranges.add(above + " AND " + column + " < " + bound);
            above += " AND " + column + " >= " + bound;
        }
        ranges.add(above);
        return ranges;
    }

    private static String name(Connection connection, SqlTable table) throws SQLException {
        PGConnection quoting = connection.unwrap(PGConnection.class);
        return quoting.escapeIdentifier(table.schema()) + "." + quoting.escapeIdentifier(table.name());
    }

    private static List<String> ask(Connection connection, String query, String... parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(query)) {
            for (int index = 0; index < parameters.length; index++) {
                statement.setString(index + 1, parameters[index]);
            }
            List<String> values = new ArrayList<>();
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    values.add(rows.getString(1));
                }
            }
            return values;
        }
    }
}
