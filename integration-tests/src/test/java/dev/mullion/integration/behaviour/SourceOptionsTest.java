package dev.mullion.integration.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.base.Throwables;
import dev.mullion.connectors.Sources;
import dev.mullion.connectors.config.OptionMap;
import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.SourceSchema;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Finding a source and its tables, and what is said when that fails. */
class SourceOptionsTest {
    private static final String SECRET = "s3cr3t-word";

    @TempDir
    Path folder;

    @ParameterizedTest
    @MethodSource("dev.mullion.integration.database.TestDatabases#names")
    void listsViewsAndDefinedTablesAndHidesExcludedOnes(String name) {
        TestDatabase database = TestDatabases.create(name);
        database.createTable("a_b", "x INTEGER, s VARCHAR(9)", "(1, 'k'), (2, 'K')");
        database.createTable("axb", "other INTEGER", "(3)");
        database.createTable("hidden_1", "x INTEGER", "");
        database.execute("CREATE VIEW large AS SELECT x FROM a_b WHERE x > 1");
        Map<String, ?> options =
                Map.of("exclude", "hidden*", "tables", Map.of("mine", Map.of("sql", "SELECT x, s FROM a_b -- all")));
        try (Federation federation = new Federation(database.config("db", options))) {
            SourceSchema source = federation.schema();
            assertThat(source.schemaNames()).contains(source.defaultSchemaName());
            assertThat(source.defaultSchema().names())
                    .map(table -> table.toLowerCase(Locale.ROOT))
                    .containsExactlyInAnyOrder("a_b", "axb", "large", "mine");
            federation.pushes("SELECT * FROM db.a_b ORDER BY x", "1 k, 2 K");
            federation.pushes("SELECT * FROM db.large", "2");
            federation.pushes("SELECT x FROM db.mine WHERE s = 'K'", "2");
            federation.fails("SELECT * FROM db.hidden_1", ErrorCode.UNKNOWN_TABLE);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            postgresql; CREATE SEQUENCE s; SELECT nextval('s') AS n
            mariadb; CREATE SEQUENCE s; SELECT nextval(s) AS n
            duckdb; CREATE SEQUENCE s; SELECT nextval('s') AS n
            """)
    void aDefinedTableCannotWrite(String name, String setup, String definition) {
        TestDatabase database = TestDatabases.create(name);
        database.execute(setup);
        try (Federation federation =
                new Federation(database.config("db", Map.of("tables", Map.of("t", Map.of("sql", definition)))))) {
            assertThatThrownBy(() -> federation.rows("auto", "SELECT n FROM db.t"))
                    .hasMessageFindingMatch("(?i)read.only");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:postgresql://HOST/d?password=SECRET", "jdbc:postgresql://me:SECRET@HOST/d",
                        "jdbc:postgresql://HOST?password=SECRET",
                "jdbc:mysql://HOST/d?password=SECRET", "jdbc:mysql://me:SECRET@HOST/d",
                        "jdbc:mariadb://HOST/d?password=SECRET",
                "jdbc:mariadb:HOST/d?password=SECRET", "jdbc:h2:tcp://HOST/d;PASSWORD=SECRET",
                        "jdbc:trino://HOST/d?extraCredentials=key:SECRET"
            })
    void aSourceThatIsDownFailsOnlyItsOwnQueries(String url) throws IOException {
        // Bound and not listening: the port is ours, and refuses.
        try (Socket closed = new Socket()) {
            closed.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            SourceConfig down = config(
                    url.replace("HOST", "127.0.0.1:" + closed.getLocalPort()).replace("SECRET", SECRET));
            TestDatabase other = TestDatabases.create("sqlite");
            other.createTable("t", "x INTEGER", "(1)");
            try (Federation federation = new Federation(down, other.config("up"))) {
                Throwable failure = catchThrowable(() -> federation.rows("auto", "SELECT * FROM db.t"));
                assertThat(failure).hasMessageContainingAll("[SOURCE_UNREACHABLE]", "source db", "check ");
                assertThat(Throwables.getStackTraceAsString(failure)).doesNotContain(SECRET);
                federation.pushes("SELECT x FROM up.t", "1");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "mysql", "mariadb"})
    void aWrongPasswordIsNamedButNotShown(String name) {
        String url = TestDatabases.create(name).url().replaceFirst("password=\\w+", "password=" + SECRET);
        try (Source source = Sources.open(config(url))) {
            Throwable failure = catchThrowable(source::describe);
            assertThat(failure).hasMessageContainingAll("[SOURCE_UNREACHABLE]", "check its user and password");
            assertThat(Throwables.getStackTraceAsString(failure)).doesNotContain(SECRET);
        }
    }

    @Test
    void aServerThatStopsTakingConnectionsIsReportedAndTriedAgain() {
        TestDatabase admin = TestDatabases.create("postgresql");
        TestDatabase database = TestDatabases.create("postgresql");
        String name = database.url().replaceFirst(".*/(\\w+)\\?.*", "$1");
        database.createTable("t", "x INTEGER", "(1)");
        try (Federation federation = new Federation(database.config("db"))) {
            federation.pushes("SELECT x FROM db.t", "1");
            admin.execute(
                    "ALTER DATABASE " + name + " ALLOW_CONNECTIONS false",
                    "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE datname = '" + name + "'");
            // A connection that was in use a moment ago is handed out untested.
            assertThat(Stream.generate(() -> catchThrowable(() -> federation.rows("auto", "SELECT x FROM db.t")))
                            .limit(4)
                            .toList())
                    .doesNotContainNull()
                    .last()
                    .satisfies(failure -> assertThat(failure).hasMessageContaining("[SOURCE_UNREACHABLE]"));
            admin.execute("ALTER DATABASE " + name + " ALLOW_CONNECTIONS true");
            federation.pushes("SELECT x FROM db.t", "1");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:sqlite:typo.db",
                "jdbc:duckdb:typo.duckdb",
                "jdbc:h2:./typo",
                "jdbc:h2:file:typo;MODE=REGULAR",
                "typo.db",
                "typo.duckdb"
            })
    void aMistypedPathMakesNoDatabase(String location) {
        try (Source source = Sources.open(config(location))) {
            assertThatThrownBy(source::ping)
                    .hasMessageContainingAll(
                            "[SOURCE_UNREACHABLE]", folder.resolve("typo").toString());
        }
        assertThat(folder).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "duckdb"})
    void aRelativePathIsTriedAgainAndKnownByItsContent(String name) throws IOException {
        TestDatabase database = TestDatabases.create(name);
        database.createTable("t", "x INTEGER", "(1)");
        try (Federation federation = new Federation(config("./data.db"))) {
            federation.fails("SELECT x FROM db.t", ErrorCode.SOURCE_UNREACHABLE, "data.db");
            Files.copy(Path.of(database.url().split(":", 3)[2]), folder.resolve("data.db"));
            federation.pushes("SELECT x FROM db.t", "1");
            assertThat(federation.source().describe().profile().dialect().name())
                    .isEqualTo(name);
        }
    }

    @Test
    void aMissingDriverSaysWhereItGoes() {
        try (Source source = Sources.open(config("jdbc:nosuch:thing;password=" + SECRET))) {
            assertThatThrownBy(source::describe)
                    .hasMessageContainingAll("jdbc:nosuch", "drivers/")
                    .hasMessageNotContaining(SECRET);
        }
    }

    private SourceConfig config(String location) {
        return SourceConfig.read("db", location, folder, OptionMap.of(Map.of()));
    }
}
