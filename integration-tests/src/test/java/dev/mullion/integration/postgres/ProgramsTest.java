package dev.mullion.integration.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.io.Resources;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.integration.database.Tools;
import dev.mullion.integration.serving.Sql;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** psql, psycopg and postgres_fdw, as themselves. */
class ProgramsTest {
    @TempDir
    static Path folder;

    private static Store store;

    @BeforeAll
    static void start() throws IOException {
        store = Store.open(folder, "");
    }

    @AfterAll
    static void stop() {
        store.close();
    }

    private static String psql() {
        // Debian puts a link to a wrapper on the PATH.
        return Tools.all("psql")
                .filter(program -> program.endsWith("psql"))
                .findFirst()
                .orElseThrow(() -> Tools.missing("psql", "install postgresql-client", true))
                .toString();
    }

    private static Process start(String input, String... command) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectInput(Files.writeString(Files.createTempFile(folder, "input", ""), input)
                        .toFile());
        builder.environment().put("LC_ALL", "C.UTF-8");
        return builder.start();
    }

    private static String output(Process process) throws IOException {
        return new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    }

    @Test
    void psqlDescribesTablesAsItDoesThoseOfPostgreSql() throws Exception {
        String script = "\\d orders\n\\d customers\n\\d hr.*\n\\d asleep\n";
        String direct = store.database().url().replaceFirst("^jdbc:", "");
        assertThat(output(start(script, psql(), "-X", store.address("pg"))))
                .contains("Referenced by")
                .isEqualTo(output(start(script, psql(), "-X", direct)));
    }

    @Test
    void psqlListsCopiesAndRunsTheAlgebra() throws Exception {
        String said = output(start("""
                \\l
                \\dn
                \\dt
                \\dv
                \\copy (SELECT id, amount FROM pg.orders ORDER BY id LIMIT 2) TO 'two.csv' CSV HEADER
                Few := σ id <= 2 (pg.orders);
                π id, s (τ id (ROLLING SUM(amount) OVER 2 ROWS SORT id AS s (Few)));
                SELECT 'é😀', nope FROM pg.orders;
                """, psql(), "-XAt", store.address("mullion")));
        assertThat(said)
                .contains(
                        "mullion|ops|UTF8",
                        "pg.hr|ops",
                        "pg|orders|table|ops",
                        "pg|asleep|view|ops",
                        "COPY 2",
                        "1|0.25\n2|0.75",
                        "\n" + " ".repeat(22) + "^");
        assertThat(folder.resolve("two.csv")).hasContent("id,amount\n1,0.25\n2,0.50");
    }

    @Test
    @EnabledOnOs({OS.LINUX, OS.MAC})
    void psqlStopsAQueryOnCtrlC() throws Exception {
        Process psql = start("SELECT n FROM pg.asleep;", psql(), "-X", store.address("mullion"));
        store.awaitSessions("wait_event = 'PgSleep'", 1);
        start("", "sh", "-c", "kill -INT " + psql.pid()).waitFor();
        assertThat(output(psql)).contains("canceling statement due to user request");
        store.awaitSessions("wait_event = 'PgSleep'", 0);
    }

    @Test
    void psycopg() throws Exception {
        String python = "/usr/bin/python3";
        if (!Files.isExecutable(Path.of(python))
                || start("", python, "-c", "import psycopg").waitFor() != 0) {
            throw Tools.missing("psycopg", "install python3-psycopg", true);
        }
        String program =
                Resources.toString(Resources.getResource(ProgramsTest.class, "client.py"), StandardCharsets.UTF_8);
        assertThat(output(start(program, python, "-", store.address("mullion"))))
                .isEqualTo("""
                changed: []
                prepared: ['name 1', 'name 2']
                cursor: 250
                copy: [(1, Decimal('0.25'))]
                after a failed pipeline: 3
                cancelled: 57014
                """);
    }

    @Test
    void postgresFdwImportsASchemaAndQueriesIt() throws Exception {
        TestDatabase outer = TestDatabases.create("postgresql");
        assumeTrue(Tools.find("initdb").isPresent(), "a PostgreSQL in a container cannot reach this loopback");
        outer.execute(
                "CREATE EXTENSION postgres_fdw",
                "CREATE SERVER mullion FOREIGN DATA WRAPPER postgres_fdw OPTIONS (host '127.0.0.1', dbname 'mullion', port '"
                        + URI.create(store.address("")).getPort() + "')",
                "CREATE USER MAPPING FOR CURRENT_USER SERVER mullion OPTIONS (user 'ops', password 'ops-secret')",
                "IMPORT FOREIGN SCHEMA pg FROM SERVER mullion INTO public");
        String query =
                "SELECT name, count(*), sum(amount), max(ts) FROM orders JOIN customers c ON c.id = customer WHERE amount > 1.5 AND ts > '2026-01-01 01:00Z' GROUP BY 1 ORDER BY 2, 3";
        try (Connection through = outer.connect();
                Connection direct = store.database().connect()) {
            assertThat(Sql.rows(through, query)).hasSize(10).isEqualTo(Sql.rows(direct, query));
            assertThat(Sql.rows(through, "SELECT * FROM orders ORDER BY id"))
                    .isEqualTo(Sql.rows(direct, "SELECT * FROM orders ORDER BY id"));
        }
    }
}
