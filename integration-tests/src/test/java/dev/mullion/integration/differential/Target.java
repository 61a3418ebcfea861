package dev.mullion.integration.differential;

import com.google.common.collect.Maps;
import dev.mullion.connectors.Sources;
import dev.mullion.connectors.config.ClusterConfig;
import dev.mullion.connectors.config.OptionMap;
import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.connectors.jdbc.JdbcCluster;
import dev.mullion.engine.source.Cluster;
import dev.mullion.engine.source.Source;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.integration.database.TrinoCluster;
import dev.mullion.integration.database.TrinoServer;
import dev.mullion.integration.differential.model.Sample;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A kind of source to test, which need not speak SQL.
 *
 * @param load puts the {@link Sample} tables somewhere, and gives the way to open sources on them
 * @param pushesWindows whether it is expected to take windows; if not, it must take none
 */
record Target(String name, boolean pushesWindows, Supplier<Opener> load) {
    /** Opens a source with options as a config gives them. */
    @FunctionalInterface
    interface Opener {
        Source open(String source, Map<String, Object> options);

        /** The cluster that is to run what these sources do not take, if any. */
        default Optional<Cluster> cluster(Set<String> sources) {
            return Optional.empty();
        }
    }

    static List<Target> all() {
        List<Target> usual = List.of(
                database("postgresql", "postgresql", Map.of()),
                database("duckdb", "duckdb", Map.of()),
                database("sqlite", "sqlite", Map.of()),
                database("h2", "h2", Map.of()),
                new Target("mysql", false, () -> opener("mysql", Map.of(), Sources::open)),
                database("mysql-windows", "mysql", Map.of("windows", true)),
                database("mariadb-windows", "mariadb", Map.of("windows", true)),
                new Target("mongodb", false, MongoTables::load));
        if (!TrinoServer.isWanted()) {
            return usual;
        }
        return Stream.concat(
                        usual.stream(),
                        Stream.of(
                                database("trino", "trino", Map.of()),
                                new Target("cluster-postgresql", true, () -> clustered("postgresql")),
                                new Target("cluster-mysql", true, () -> clustered("mysql"))))
                .toList();
    }

    /** Opens sources on a new database of a kind that {@link TestDatabases} knows. */
    static Opener opener(String kind, Map<String, Object> fixed, Function<SourceConfig, Source> open) {
        return opener(TestDatabases.create(kind), fixed, open);
    }

    private static Opener opener(
            TestDatabase database, Map<String, Object> fixed, Function<SourceConfig, Source> open) {
        Map<String, Object> declared = SampleTables.load(database);
        return (source, options) -> {
            Map<String, Object> all = new HashMap<>(fixed);
            all.putAll(options);
            all.put("tables", declared);
            return open.apply(database.config(source, all));
        };
    }

    @Override
    public String toString() {
        return name;
    }

    private static Target database(String name, String kind, Map<String, Object> options) {
        return new Target(name, true, () -> opener(kind, options, Sources::open));
    }

    /** The catalog is as an operator would first write it, with none of the settings that Mullion's own sessions have. */
    private static Opener clustered(String kind) {
        TestDatabase database = TestDatabases.create(kind);
        Opener plain = opener(database, Map.of(), Sources::open);
        String catalog = TrinoCluster.addCatalog(TrinoServer.url(), TrinoCluster.catalog(database));
        return new Opener() {
            @Override
            public Source open(String source, Map<String, Object> options) {
                return plain.open(source, options);
            }

            @Override
            public Optional<Cluster> cluster(Set<String> sources) {
                SourceConfig connection = SourceConfig.read(
                        Cluster.NAME,
                        TrinoServer.url(),
                        Path.of(""),
                        OptionMap.of(Map.of("filter_above_window", true)));
                return Optional.of(
                        new JdbcCluster(new ClusterConfig(connection, Maps.toMap(sources, _source -> catalog), 0)));
            }
        };
    }
}
