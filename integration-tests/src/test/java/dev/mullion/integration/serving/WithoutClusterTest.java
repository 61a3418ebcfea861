package dev.mullion.integration.serving;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.server.config.Config;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What happens where the cluster is missing, down or wrongly configured. These need no Trino. */
class WithoutClusterTest {
    private static final String SECRET = "s3cr3t-word";
    private static final String QUERY = "SELECT MEDIAN(a.x) FROM pg.t a WHERE UPPER(a.s) = 'A'";

    @TempDir
    Path folder;

    @Test
    void aClusterThatIsDownStopsOnlyTheQueriesThatInsistOnIt() throws Exception {
        TestDatabase database = TestDatabases.create("postgresql");
        database.createTable("t", "x INTEGER, s VARCHAR(5)", "(1, 'a'), (3, 'A'), (9, 'b')");
        database.execute("ANALYZE t");
        // Bound and not listening: the port is ours, and refuses.
        try (Socket closed = new Socket()) {
            closed.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            String sources = "sources: {pg: {url: '" + database.url() + "'}}\n";
            String config = sources + "cluster: {url: 'jdbc:trino://127.0.0.1:" + closed.getLocalPort()
                    + "?extraCredentials=key:" + SECRET + "', catalogs: {pg: shop}, min_rows: ";
            try (Served server = new Served(folder, config + "4}");
                    Connection connection = server.connect()) {
                assertThat(Sql.outcome(connection, "EXPLAIN " + QUERY))
                        .contains("not on the cluster: it reads fewer rows than min_rows, 4");

                server.write(config + "3}");
                assertThat(Sql.rows(connection, "RELOAD")).containsExactly("changed the cluster");
                assertThat(Sql.outcome(connection, QUERY)).isEqualTo("2.0");
                assertThat(Sql.outcome(connection, "EXPLAIN " + QUERY))
                        .contains("not on the cluster: cannot connect to the cluster")
                        .doesNotContain(SECRET);

                Sql.rows(connection, "SET executor = 'cluster'");
                assertThat(Sql.outcome(connection, QUERY))
                        .contains(
                                "[SOURCE_UNREACHABLE] cannot connect to the cluster",
                                "check that the server is running")
                        .doesNotContain(SECRET);

                server.write(sources);
                assertThat(Sql.rows(connection, "RELOAD")).containsExactly("removed the cluster");
                assertThat(Sql.outcome(connection, QUERY)).contains("[INVALID_SETTING]", "the config has no cluster");
                Sql.rows(connection, "SET executor = 'local'");
                assertThat(Sql.outcome(connection, QUERY)).isEqualTo("2.0");
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            cluster: {catalogs: {pg: a}}                                   | cluster: needs a url such as jdbc:trino://
            cluster: {url: 'http://h:1', catalogs: {pg: a}}                | cluster: needs a url such as jdbc:trino://
            cluster: {url: 'jdbc:trino://h:1'}                             | cluster: needs catalogs
            cluster: {url: 'jdbc:trino://h:1', catalog: {pg: a}}           | unknown key catalog; did you mean catalogs?
            cluster: {url: 'jdbc:trino://h:1', catalogs: {pgg: a}}         | pgg: there is no such source; did you mean pg?
            cluster: {url: 'jdbc:trino://h:1', catalogs: {lite: a}}        | lite: the cluster reads only PostgreSQL, MySQL
            cluster: {url: 'jdbc:trino://h:1', catalogs: {pg: ''}}         | pg: needs the name of the cluster's catalog
            cluster: {url: 'jdbc:trino://h:1', min_rows: many}             | min_rows: must be a whole number of rows
            defaults: {executor: cluster}                                  | executor: is 'cluster', and the config has no cluster
            """)
    void aWrongSectionIsRefusedWithItsLine(String section, String message) throws IOException {
        Path file = Files.writeString(
                folder.resolve("mullion.yaml"),
                "sources: {pg: {url: 'jdbc:postgresql:d'}, lite: {url: 'jdbc:sqlite:t.db'}}\n" + section);
        assertThatThrownBy(() -> Config.load(file, Map.of())).hasMessageContainingAll("[CONFIG]", "line 2", message);
    }
}
