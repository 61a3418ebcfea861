package dev.mullion.connectors.jdbc;

import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.dialects.capability.Dialect;
import dev.mullion.dialects.capability.Profile;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Fragment;
import dev.mullion.engine.source.Link;
import dev.mullion.engine.source.SnapshotSharing;
import dev.mullion.engine.source.SourceConvention;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;

/** The operators that one SQL database runs. */
class JdbcConvention extends SourceConvention {
    private final SourceConfig config;
    private final Supplier<Database> database;

    JdbcConvention(SourceConfig config, Supplier<Database> database) {
        super(config.name(), config.pushdown(), config.poolSize());
        this.config = config;
        this.database = database;
    }

    @Override
    public Profile profile() {
        return database.get().profile();
    }

    @Override
    public SnapshotSharing sharing() {
        return database.get().driver().sharing();
    }

    @Override
    protected Fragment write(RelNode plan, QueryScope scope) {
        Database reached = database.get();
        return JdbcFragment.of(reached, config, plan, reached.writer().write(asWritten(plan, scope)));
    }

    /** The plan as the database is to read it, which differs only in a cluster's leaves. */
    RelNode asWritten(RelNode plan, QueryScope scope) {
        return plan;
    }

    /** The name of the database that its connections are in. */
    Optional<String> databaseName(QueryScope scope) {
        return database.get().call(scope, connection -> Optional.ofNullable(connection.getCatalog()));
    }

    @Override
    protected Link timeLink(QueryScope scope) {
        Database reached = database.get();
        Dialect dialect = reached.dialect();
        return dialect.paddingQuery(1).isEmpty()
                ? Link.NONE
                : reached.call(scope, connection -> {
                    try (Statement statement = connection.createStatement()) {
                        return Link.timed(bytes ->
                                fetch(statement, dialect.paddingQuery(bytes).orElseThrow()));
                    }
                });
    }

    private static void fetch(Statement statement, String query) {
        try {
            statement.executeQuery(query).close();
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
    }
}
