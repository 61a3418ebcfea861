package dev.mullion.integration.benchmark;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.mullion.integration.database.TrinoCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Starts each contender when it is first needed, and connects to it. */
final class Contenders implements AutoCloseable {
    private static final String TRINO_HEAP = "8g";

    private final Databases databases;
    private final Map<String, String> sources;
    private final Path copy;
    private ServedMullion mullion;
    private String trinoUrl;

    /** The route gives the URL by which Mullion reaches a database, and the copy is the file for DuckDB's tables. */
    Contenders(Databases databases, UnaryOperator<String> route, Path copy) {
        this.databases = databases;
        this.sources = Map.of(
                "pg",
                route.apply(databases.postgres().url()),
                "my",
                route.apply(databases.mysql().url()),
                "mongo",
                route.apply(databases.mongoUrl()));
        this.copy = copy;
    }

    Client connect(Contender contender) {
        try {
            return switch (contender) {
                case MULLION -> connect(mullion(), "auto");
                case ALWAYS, NEVER -> connect(mullion(), contender.title());
                case AVATICA -> new JdbcClient(mullion().url(), Map.of());
                case TRINO -> connectTrino();
                case FDW -> new JdbcClient(Yardsticks.foreignDataWrappers(databases), Map.of());
                case DIRECT ->
                    new JdbcClient(
                            databases.postgres().url(),
                            Map.of("names", "SELECT * FROM (VALUES " + Databases.names() + ") v (ticker, sector)"));
                case DUCKDB ->
                    new JdbcClient(Yardsticks.localCopy(copy, mullion().postgresUrl()), Map.of());
                case CALCITE -> new StockCalcite(databases);
            };
        } catch (SQLException | IOException failure) {
            throw new IllegalStateException("cannot set up " + contender.title(), failure);
        }
    }

    static Client connect(ServedMullion server, String pushdown) {
        return new JdbcClient(server.postgresUrl(), Map.of(), "SET pushdown = '" + pushdown + "'");
    }

    ServedMullion mullion() {
        mullion = mullion == null ? serve("") : mullion;
        return mullion;
    }

    ServedMullion serve(String javaOptions) {
        return new ServedMullion(sources, javaOptions, "{}");
    }

    String products() {
        return Stream.of(databases.postgres().url(), databases.mysql().url(), trinoUrl)
                .filter(Objects::nonNull)
                .map(Machine::product)
                .collect(Collectors.joining(", "));
    }

    /** Mullion remembers a table's description, which Trino does only when asked. */
    private Client connectTrino() throws SQLException {
        if (trinoUrl == null) {
            Map<String, Map<String, String>> catalogs = new HashMap<>(Map.of(
                    "pg",
                    new HashMap<>(TrinoCluster.catalog(databases.postgres())),
                    "my",
                    new HashMap<>(TrinoCluster.catalog(databases.mysql()))));
            catalogs.values().forEach(catalog -> catalog.put("metadata.cache-ttl", "1h"));
            catalogs.put("mongo", Map.of("connector.name", "mongodb", "mongodb.connection-url", databases.mongoUrl()));
            trinoUrl = TrinoCluster.start(catalogs, 0, TRINO_HEAP).url();
            // It says that it has started a little before its node takes work.
            try (Client first = new JdbcClient(trinoUrl, Map.of())) {
                for (int attempt = 0;
                        attempt < 60
                                && first.run("SELECT COUNT(*) FROM pg.pg_catalog.pg_am", Duration.ofMinutes(1))
                                        instanceof Run.Failed;
                        attempt++) {
                    Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(500));
                }
            }
        }
        try (Connection mysql = databases.mysql().connect()) {
            Map<String, String> tables = new HashMap<>(Databases.mysqlTables("my." + mysql.getCatalog()));
            tables.put("clicks", "SELECT * FROM mongo." + databases.mongoDatabase() + ".clicks");
            return new JdbcClient(trinoUrl, tables, "USE pg.public");
        }
    }

    @Override
    public void close() {
        Optional.ofNullable(mullion).ifPresent(ServedMullion::close);
    }
}
