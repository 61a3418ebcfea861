package dev.mullion.connectors.jdbc;

import dev.mullion.dialects.capability.ClusterRelay;
import dev.mullion.dialects.capability.Dialect;
import dev.mullion.dialects.capability.Profile;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.dialects.capability.SqlTable;
import dev.mullion.dialects.capability.Version;
import dev.mullion.dialects.trino.Trino;
import dev.mullion.dialects.write.SqlWriter;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.SourceConvention;
import dev.mullion.plan.Each;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scan;
import dev.mullion.plan.type.Types;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;

/**
 * One catalog of the cluster, and how a source's fragments are read through it.
 *
 * @param own what the source can take
 * @param unmet what the catalog's sessions were found to lack
 */
record ClusterCatalog(String name, Profile own, Version clusterVersion, List<ClusterRelay.Need> unmet) {
    private static final Trino TRINO = new Trino();

    /** Asks the cluster what the catalog is, and what its sessions are like. */
    static ClusterCatalog ask(Database cluster, String name, SourceConvention source, QueryScope scope) {
        Profile own = source.profile();
        Optional<ClusterRelay> relay = own.dialect() instanceof Dialect dialect ? dialect.relay() : Optional.empty();
        Optional<String> connector = cluster.call(scope, connection -> connector(connection, name));
        List<ClusterRelay.Need> unmet;
        if (connector.isEmpty()) {
            unmet = everythingLacks("does not exist");
        } else if (own.dialect() instanceof Trino) {
            unmet = List.of();
        } else if (relay.isEmpty() || !relay.get().connectors().contains(connector.get())) {
            unmet = everythingLacks("has the connector " + connector.get() + ", and " + source.getName() + " is "
                    + own.dialect().title());
        } else {
            List<ClusterRelay.Need> needs = relay.get()
                    .needs(source instanceof JdbcConvention jdbc ? jdbc.databaseName(scope) : Optional.empty());
            unmet = cluster.call(scope, connection -> unmet(connection, name, needs));
        }
        return new ClusterCatalog(name, own, cluster.profile().version(), unmet);
    }

    List<String> lacks() {
        return Each.map(unmet, this::words);
    }

    /** The FROM item that gives a fragment's rows on the cluster; throws {@link Refusal} if none gives them exactly. */
    String relation(RelNode fragment) {
        List<RelNode> operators = Plans.operators(fragment);
        for (ClusterRelay.Need need : unmet) {
            if (operators.stream().anyMatch(need.concerns())) {
                throw new Refusal(words(need));
            }
        }
        for (RelNode operator : operators) {
            if (operator instanceof Scan scan
                    && scan.table() instanceof SqlTable table
                    && !table.definition().isEmpty()) {
                throw new Refusal(table.source() + "." + table.name()
                        + " is defined by sql, whose names mean what they do on Mullion's own connections");
            }
        }
        Dialect dialect = (Dialect) own.dialect();
        return dialect.relay()
                .map(relay -> passedThrough(relay, fragment))
                .orElseGet(() -> "(" + written(TRINO.in(name), clusterVersion, fragment) + ")");
    }

    private String passedThrough(ClusterRelay relay, RelNode fragment) {
        List<RelDataType> types = Plans.columnTypes(fragment);
        List<String> sent = new ArrayList<>();
        List<String> received = new ArrayList<>();
        // A fragment of no columns is written with one.
        for (RelDataType type : types.isEmpty() ? List.of(Types.INTEGER) : types) {
            String column = SqlWriter.columnName(sent.size());
            sent.add(relay.send("f." + column, type) + " AS " + column);
            received.add("CAST(" + relay.receive(column, type) + " AS " + TRINO.typeName(type) + ") AS " + column);
        }
        String query = "SELECT " + String.join(", ", sent) + " FROM ("
                + written(relay.dialect(), own.version(), fragment) + ") f";
        return "(SELECT " + String.join(", ", received) + " FROM " + TRINO.passThrough(name, query) + ")";
    }

    private String written(Dialect dialect, Version version, RelNode fragment) {
        Profile profile = new Profile(dialect, version, own.windows(), own.filterAboveWindow(), own.disabled());
        return new SqlWriter(dialect, profile).writeNamed(fragment);
    }

    private String words(ClusterRelay.Need need) {
        return "the cluster's catalog " + name + " " + need.lack();
    }

    private static List<ClusterRelay.Need> everythingLacks(String lack) {
        return List.of(new ClusterRelay.Need("1 = 0", _operator -> true, lack));
    }

    private static Optional<String> connector(Connection connection, String name) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows =
                        statement.executeQuery("SELECT catalog_name, connector_name FROM system.metadata.catalogs")) {
            Optional<String> found = Optional.empty();
            while (rows.next()) {
                if (rows.getString(1).equals(name)) {
                    found = Optional.of(rows.getString(2));
                }
            }
            return found;
        }
    }

    private static List<ClusterRelay.Need> unmet(Connection connection, String name, List<ClusterRelay.Need> needs)
            throws SQLException {
        String tests = IntStream.range(0, needs.size())
                .mapToObj(index ->
                        "CASE WHEN " + needs.get(index).test() + " THEN 1 ELSE 0 END AS " + SqlWriter.columnName(index))
                .collect(Collectors.joining(", ", "SELECT ", ""));
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT * FROM " + TRINO.passThrough(name, tests))) {
            boolean answered = rows.next();
            List<ClusterRelay.Need> unmet = new ArrayList<>();
            for (int index = 0; index < needs.size(); index++) {
                if (!answered || rows.getInt(index + 1) != 1) {
                    unmet.add(needs.get(index));
                }
            }
            return unmet;
        }
    }
}
