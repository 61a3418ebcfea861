package dev.mullion.connectors.jdbc;

import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.connectors.jdbc.write.WritableDatabase;
import dev.mullion.dialects.Dialects;
import dev.mullion.dialects.capability.Dialect;
import dev.mullion.dialects.capability.SqlTable;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.CatalogCache;
import dev.mullion.engine.source.ChangeLog;
import dev.mullion.engine.source.Declarations;
import dev.mullion.engine.source.Fingerprints;
import dev.mullion.engine.source.Inquiry;
import dev.mullion.engine.source.OpenTransactions;
import dev.mullion.engine.source.Sink;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.SourceConvention;
import dev.mullion.engine.source.SourceDescription;
import dev.mullion.engine.source.SourceSchema;
import dev.mullion.engine.source.TableKeeper;
import dev.mullion.plan.SourceTable;
import dev.mullion.plan.type.Kind;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A SQL database. It is first reached when a query names it, and tried again by each query until it answers. */
public final class JdbcSource
        implements Source.Narrowable,
                Sink.Provider,
                TableKeeper.Provider,
                ChangeLog.Provider,
                Fingerprints,
                OpenTransactions {
    private final SourceConfig config;
    private final Optional<Dialect> given;
    private final SourceConvention convention;

    private final CatalogCache catalog = new CatalogCache();
    private final ColumnScales scales = new ColumnScales();

    // Written only while holding this.
    private volatile @Nullable Database reached;
    private volatile @Nullable MullionException lastFailure;
    private boolean closed;

    public JdbcSource(SourceConfig config) {
        this(config, config.dialect().flatMap(Dialects::named));
    }

    /** A source that is written to in the given dialect, or with none in the one that its server is found to speak. */
    public JdbcSource(SourceConfig config, Optional<Dialect> dialect) {
        this.config = config;
        this.given = dialect;
        this.convention = new JdbcConvention(config, this::database);
    }

    @Override
    public SourceSchema schema(Inquiry inquiry) {
        Function<String, JdbcSchema> schemas =
                schema -> new JdbcSchema(config, database(), scales, catalog, inquiry, schema);
        return new SourceSchema(
                name(),
                () -> database().defaultSchema(),
                () -> schemas.apply(database().defaultSchema()).schemaNames(),
                schemas::apply);
    }

    @Override
    public SourceConvention convention() {
        return convention;
    }

    @Override
    public List<String> primaryKey(SourceTable table, QueryScope scope) {
        Database database = database();
        return ((SqlTable) table).definition().isEmpty()
                ? database.call(
                        scope,
                        connection -> database.driver().metadata().primaryKey(connection, table.schema(), table.name()))
                : List.of();
    }

    @Override
    public Declarations declarations(QueryScope scope) {
        Database database = database();
        return database.driver()
                .declarationQueries()
                .map(queries -> database.call(scope, queries::read))
                .orElse(Declarations.NONE);
    }

    @Override
    public Optional<String> changeTime(String schema, String table) {
        return config.table(schema, table).changeTime();
    }

    @Override
    public Optional<MullionException> learn(SourceTable table, MullionException misfit) {
        Optional<MullionException> outcome = scales.learn((SqlTable) table, misfit);
        if (outcome.isPresent()) {
            catalog.clear();
            return outcome;
        }
        // An enum may have gained a label in the seconds for which its table is remembered.
        if (table.columns().stream().noneMatch(column -> Kind.of(column.type()) == Kind.ENUM)
                || schema(Inquiry.anew(new QueryScope()))
                        .table(table.schema(), table.name())
                        .columns()
                        .equals(table.columns())) {
            return Optional.empty();
        }

        return Optional.of(misfit.code()
                .passing("the columns of " + table.source() + "." + table.name()
                        + " have just changed; run the query again"));
    }

    @Override
    public Sink sink() {
        return withTables().sink();
    }

    @Override
    public TableKeeper keeper() {
        config.requireClientWrites();
        return withTables().keeper();
    }

    private WritableDatabase withTables() {
        return writable()
                .orElseThrow(
                        () -> unsupported("tables are written in PostgreSQL, MySQL, MariaDB, SQLite, DuckDB and H2"));
    }

    @Override
    public Map<String, String> openTransactions(QueryScope scope) {
        Database database = database();
        return database.driver()
                .openTransactions()
                .map(query -> database.call(scope, connection -> {
                    Map<String, String> open = new HashMap<>();
                    try (Statement statement = connection.createStatement();
                            ResultSet rows = statement.executeQuery(query)) {
                        while (rows.next()) {
                            open.put(rows.getString(1), rows.getString(2));
                        }
                    }
                    return open;
                }))
                .orElse(Map.of());
    }

    @Override
    public ChangeLog changeLog() {
        return writable()
                .flatMap(WritableDatabase::changeLog)
                .orElseThrow(() -> unsupported("triggers are installed in PostgreSQL, MySQL, MariaDB and SQLite"));
    }

    @Override
    public Optional<SourceTable> hashed(SourceTable table, int kept, List<Integer> hashed) {
        Dialect dialect = database().dialect();
        return Vendors.hashing(dialect).map(hashing -> hashing.hashed(dialect, (SqlTable) table, kept, hashed));
    }

    @Override
    public boolean binsFaster() {
        return Vendors.hashing(database().dialect())
                .filter(hashing -> hashing.binsFaster(database().profile()))
                .isPresent();
    }

    @Override
    public SourceDescription describe() {
        return database().description();
    }

    @Override
    public synchronized void disable(Map<String, String> features) {
        reached = database().disabling(features);
    }

    @Override
    public void refresh() {
        catalog.clear();
    }

    @Override
    public synchronized void close() {
        closed = true;

        Database database = reached;
        reached = null;
        if (database != null) {
            database.close();
        }
    }

    private Optional<WritableDatabase> writable() {
        config.requireWritable();
        Database database = database();
        return Vendors.writing(database.dialect())
                .map(writing -> new WritableDatabase(
                        this, database.dialect(), database.profile().version(), writing, database::lend));
    }

    private MullionException unsupported(String where) {
        return ErrorCode.UNSUPPORTED.error(
                "source " + name() + " is " + database().dialect().title() + ", and " + where);
    }

    Database database() {
        Database database = reached;
        return database == null ? reach(lastFailure) : database;
    }

    /** Callers that queued behind a failed attempt share its error, so that their timeouts do not add up. */
    private synchronized Database reach(@Nullable MullionException seenBefore) {
        if (closed) {
            throw ErrorCode.SOURCE_UNREACHABLE.error("source " + name() + " has been closed");
        }
        Database database = reached;
        if (database != null) {
            return database;
        }
        MullionException latest = lastFailure;
        if (latest != null && !latest.equals(seenBefore)) {
            throw latest;
        }
        try {
            database = Database.reach(config, given);
            reached = database;
            return database;
        } catch (MullionException failure) {
            lastFailure = failure.blaming(name());
            throw failure;
        }
    }
}
