package dev.mullion.connectors.jdbc.postgresql;

import dev.mullion.connectors.jdbc.driver.DeclarationQueries;
import dev.mullion.connectors.jdbc.driver.Driver;
import dev.mullion.connectors.jdbc.driver.JdbcAddress;
import dev.mullion.connectors.jdbc.driver.JdbcCatalog;
import dev.mullion.connectors.jdbc.driver.ResultOutput;
import dev.mullion.connectors.jdbc.driver.ResultSetCursor;
import dev.mullion.connectors.jdbc.driver.RowCursor;
import dev.mullion.connectors.jdbc.driver.SessionSetup;
import dev.mullion.connectors.jdbc.driver.Snapshots;
import dev.mullion.connectors.jdbc.driver.UnfitValue;
import dev.mullion.connectors.jdbc.driver.ValueReader;
import dev.mullion.connectors.jdbc.driver.ValueReaders;
import dev.mullion.dialects.capability.Clause;
import dev.mullion.dialects.capability.Feature;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.source.KeyedText;
import dev.mullion.engine.source.SnapshotSharing;
import dev.mullion.plan.type.Kind;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.DateTimeException;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.PGStatement;

/** pgjdbc. It streams only inside a transaction, and sends numbers and times as text unless told otherwise. */
public final class PostgreSqlDriver implements Driver {

    private static final Pattern PASSWORD = Pattern.compile("(?<=[?&])(\\w*password)=([^&]*)&?");

    /** Makes the first run of a statement use binary transfer, at the price of one more round trip. */
    private static final int BINARY_AT_ONCE = -1;

    private final JdbcAddress address;

    // All known once a connection has been made.
    private volatile boolean known;
    private volatile boolean pooled;
    private volatile boolean copies;
    private volatile boolean exports;

    public PostgreSqlDriver(JdbcAddress address) {
        this.address = address;
    }

    @Override
    public Connection connect() throws SQLException {
        Map<String, String> settings = new HashMap<>(Map.of(
                "ApplicationName", "Mullion",
                "connectTimeout", "5",
                "loginTimeout", "10",
                "cancelSignalTimeout", "2",
                "tcpKeepAlive", "true",
                "logServerErrorDetail", "false",
                "readOnly", "true"));
        // The driver logs a URL that it cannot parse, so passwords travel beside it.
        Matcher passwords = PASSWORD.matcher(address.url());
        passwords.results().forEach(found -> settings.put(found.group(1), JdbcAddress.decoded(found.group(2))));
        Connection connection = address.connect("org.postgresql.Driver", passwords.replaceAll(""), settings);
        if (!known) {
            pooled = PostgreSqlSessions.arePooled(connection);
        }
        if (pooled) {
            // A named statement would be left in one session, and looked for in another.
            connection.unwrap(PGConnection.class).setPrepareThreshold(0);
        }
        copies = copies || CopyCursor.works(connection);
        connection.setAutoCommit(false);
        if (!known) {
            // Behind a pooler, reads that wait for each other's sessions could hold them all.
            exports = !pooled && PostgreSqlSessions.accepts(connection, "SELECT pg_export_snapshot()");
            known = true;
        }
        return connection;
    }

    @Override
    public SessionSetup setup(Connection connection, List<String> settings) throws SQLException {
        return PostgreSqlSessions.setup(connection, settings, pooled);
    }

    @Override
    public SnapshotSharing sharing() {
        return exports ? SnapshotSharing.EXPORTED : SnapshotSharing.ONE_CONNECTION;
    }

    @Override
    public List<String> beginSnapshot() {
        return List.of("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
    }

    @Override
    public void checkSnapshot(Connection connection) throws SQLException {
        if (copies) {
            PostgreSqlSnapshots.requireUnreplaced(connection);
        }
    }

    /** Each holds a lock on its virtual id from its start, which is what {@code now()} gives, though it may write much later. */
    @Override
    public Optional<String> openTransactions() {
        return Optional.of("""
        SELECT l.virtualxid || ' ' || l.pid, 'process ' || l.pid FROM pg_catalog.pg_locks l
        JOIN pg_catalog.pg_stat_activity a ON a.pid = l.pid
        WHERE l.locktype = 'virtualxid' AND l.mode = 'ExclusiveLock' AND a.datname = current_database()
          AND a.usesysid IS NOT NULL AND a.application_name <> 'Mullion' AND l.pid <> pg_backend_pid()
        UNION ALL SELECT transaction::text, 'prepared transaction ' || transaction
        FROM pg_catalog.pg_prepared_xacts WHERE database = current_database()""").filter(_query -> copies);
    }

    @Override
    public Map<String, String> disabled(Connection connection) throws SQLException {
        Map<String, String> off = new HashMap<>();
        String encoding = connection.unwrap(PGConnection.class).getParameterStatus("server_encoding");
        if (!"UTF8".equals(encoding)) {
            Feature.all().stream()
                    .map(Feature::id)
                    .filter(id -> id.matches(".*\\.(text|citext|json|other|enum|array)")
                            || id.equals(Clause.NON_ASCII_CONSTANT.id())
                            || id.startsWith("function.character."))
                    .forEach(id -> off.put(id, "the database's encoding is " + encoding + ", not UTF8"));
        }
        try (Statement statement = connection.createStatement();
                ResultSet icu = statement.executeQuery("SELECT 1 FROM pg_collation WHERE collname = 'und-x-icu'")) {
            if (!icu.next()) {
                Feature.all().stream()
                        .map(Feature::id)
                        .filter(id -> id.startsWith("function.lower") || id.endsWith(".citext"))
                        .forEach(id -> off.put(id, "the server was built without ICU"));
            }
        }
        return off;
    }

    @Override
    public JdbcCatalog metadata() {
        return new PostgreSqlTypes();
    }

    @Override
    public Optional<Snapshots> snapshots() {
        return exports ? Optional.of(new PostgreSqlSnapshots()) : Optional.empty();
    }

    @Override
    public Statement statement(Connection connection, boolean few) throws SQLException {
        Statement statement = connection.createStatement();
        statement.setEscapeProcessing(false);
        // The server runs no parallel plan for a statement with a fetch size.
        if (!few) {
            statement.setFetchSize(Batch.MAX_ROWS);
        }
        return statement;
    }

    /** A NULL limit is none, but the planner cannot see that, and expects a tenth of the rows to be read. */
    @Override
    public String startingSoon(String query) {
        return copies ? "SELECT * FROM (" + query + ") soon LIMIT (SELECT CAST(NULL AS bigint))" : query;
    }

    @Override
    public RowCursor execute(Connection connection, Statement statement, String query, List<ResultOutput> outputs)
            throws SQLException {
        if (statement.getFetchSize() == 0) {
            statement.execute(PostgreSqlLookUp.inOneTrip(query));
            return new ResultSetCursor(this, statement.getResultSet(), outputs);
        }
        Optional<RowCursor> copy = copies ? CopyCursor.open(connection, statement, query, outputs) : Optional.empty();
        if (copy.isPresent()) {
            return copy.get();
        }
        if (!pooled) {
            statement.unwrap(PGStatement.class).setPrepareThreshold(BINARY_AT_ONCE);
        }
        return Driver.super.execute(connection, statement, query, outputs);
    }

    @Override
    public Optional<RowCursor> lookUp(Statement statement, KeyedText query, List<ResultOutput> outputs)
            throws SQLException {
        // Behind a pooler, a second try would be outside the transaction that has the settings.
        return pooled ? Optional.empty() : PostgreSqlLookUp.run(this, statement.getConnection(), query, outputs);
    }

    /** The dialect casts a column whose planned kind is not its own, so a time's JDBC type need not be asked for. */
    @Override
    public ValueReader reader(ResultSetMetaData result, int column, RelDataType type) throws SQLException {
        Kind kind = Kind.of(type);
        if (kind == Kind.INSTANT) {
            return ValueReaders.converting(rows -> rows.getObject(column, OffsetDateTime.class), type);
        }
        if (kind == Kind.TIME) {
            return rows -> time(rows, column);
        }
        return Driver.super.reader(result, column, type);
    }

    /** A statement's own cancel does nothing while a later fetch is waiting. */
    @Override
    public void stop(Connection connection, Statement statement) throws SQLException {
        try {
            connection.unwrap(PGConnection.class).cancelQuery();
        } finally {
            connection.abort(Runnable::run);
        }
    }

    /** PostgreSQL has a time after the last of the day, which the driver rounds down as text and refuses as binary. */
    private static @Nullable LocalTime time(ResultSet rows, int column) throws SQLException {
        try {
            LocalTime time = rows.getObject(column, LocalTime.class);
            if (LocalTime.MAX.equals(time)) {
                throw new UnfitValue("24:00:00");
            }
            return time;
        } catch (DateTimeException endOfDay) {
            throw new UnfitValue("24:00:00");
        }
    }

    @Override
    public Optional<DeclarationQueries> declarationQueries() {
        return Optional.of(new DeclarationQueries("""
SELECT n.nspname, c.relname, k.conname, k.conname, pg_catalog.upper(k.contype::text), a.attname, fn.nspname, fc.relname, fa.attname,
  CASE k.confupdtype WHEN 'r' THEN 'RESTRICT' WHEN 'c' THEN 'CASCADE' WHEN 'n' THEN 'SET NULL' WHEN 'd' THEN 'SET DEFAULT' ELSE 'NO ACTION' END,
  CASE k.confdeltype WHEN 'r' THEN 'RESTRICT' WHEN 'c' THEN 'CASCADE' WHEN 'n' THEN 'SET NULL' WHEN 'd' THEN 'SET DEFAULT' ELSE 'NO ACTION' END
FROM pg_catalog.pg_constraint k CROSS JOIN LATERAL pg_catalog.generate_subscripts(k.conkey, 1) AS place
JOIN pg_catalog.pg_class c ON c.oid = k.conrelid JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
JOIN pg_catalog.pg_attribute a ON a.attrelid = k.conrelid AND a.attnum = k.conkey[place]
LEFT JOIN pg_catalog.pg_class fc ON fc.oid = k.confrelid LEFT JOIN pg_catalog.pg_namespace fn ON fn.oid = fc.relnamespace
LEFT JOIN pg_catalog.pg_attribute fa ON fa.attrelid = k.confrelid AND fa.attnum = k.confkey[place]
WHERE k.contype IN ('p', 'u', 'f') AND n.nspname <> 'pg_catalog' AND NOT (k.contype = 'f' AND fc.relispartition AND k.conparentid <> 0)
ORDER BY k.oid, place""", """
SELECT n.nspname, c.relname, a.attname, d.description
FROM pg_catalog.pg_description d JOIN pg_catalog.pg_class c ON c.oid = d.objoid JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
LEFT JOIN pg_catalog.pg_attribute a ON a.attrelid = d.objoid AND a.attnum = d.objsubid
WHERE d.classoid = 'pg_catalog.pg_class'::regclass"""));
    }
}
