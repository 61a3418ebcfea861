package dev.mullion.integration.serving;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.engine.access.User;
import dev.mullion.engine.admin.control.QueryRecord;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.scope.Tenant;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** One careless user beside others. */
class SharingTest {
    private static TestDatabase database;
    private static Served server;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        database = TestDatabases.create("postgresql");
        database.execute(
                "CREATE TABLE ticks AS SELECT n AS id, 'row ' || n AS label FROM generate_series(1, 5000) n",
                "CREATE VIEW asleep AS SELECT 1 AS n FROM pg_sleep(3600)");
        server = Served.inProcess(folder, """
                limits: {user_memory: 16MB, queued_queries: 8}
                sources: {pg: {url: '%s'}}
                roles: {few: {sources: [pg], user_queries: 2}}
                users:
                  ana: {password_hash: HASH(ana-secret), sources: [pg]}
                  bo: {password_hash: HASH(bo-secret), sources: [pg]}
                  cy: {password_hash: HASH(cy-secret), roles: [few]}
                  ops: {password_hash: HASH(ops-secret), admin: true}
                """.formatted(database.url()));
    }

    @AfterAll
    static void stop() {
        if (server != null) {
            server.close();
        }
    }

    @AfterEach
    void allIsGivenBack() throws Exception {
        Tenant any = server.engine().tenant(User.OPERATOR);
        Sql.await("nobody holds memory", () -> any.heldByAll().get() == 0);
        awaitActive(0);
    }

    static Stream<Arguments> ways() {
        return Stream.of(Carelessness.values())
                .flatMap(way -> Stream.of(Arguments.of(way, false), Arguments.of(way, true)));
    }

    @ParameterizedTest
    @MethodSource("ways")
    void onlyTheOffenderIsRefused(Carelessness way, boolean postgres) throws SQLException {
        try (Connection ana = server.connect("ana", postgres);
                Connection bo = server.connect("bo", postgres)) {
            assertThat(way.refusal(ana)).startsWith("[LIMIT_EXCEEDED]").containsPattern("user_memory|characters");
            assertThat(Sql.rows(bo, "SELECT count(*) FROM pg.ticks")).containsExactly("5000");
        }
    }

    @Test
    void longValuesWithinTheLimitAreRight() throws SQLException {
        String query = """
                SELECT md5(lpad(label, 40000 + id, 'é𝄞') || rpad(label, id, '-') || repeat(label, id - 3)),
                  lpad(label, id * 4, ''), length(replace(repeat('ab', 20000), 'a', label))
                FROM %sticks WHERE id < 9 ORDER BY id""";
        try (Connection ana = server.connect("ana");
                Connection direct = database.connect()) {
            assertThat(Sql.rows(ana, query.replace("%s", "pg."))).isEqualTo(Sql.rows(direct, query.replace("%s", "")));
        }
    }

    @Test
    void aFloodLeavesRoomForOthersAndForAnAdmin() throws Exception {
        try (Connection ana = server.connect("ana");
                Connection cy = server.connect("cy");
                Connection bo = server.connect("bo");
                Connection ops = server.connect("ops")) {
            flood(ana, 20);
            awaitActive(5);
            Sql.await(
                    "hers wait or are refused",
                    () -> server.engine().queries().list(User.OPERATOR).stream()
                                    .filter(query -> query.error()
                                            .filter(error -> error.code() == ErrorCode.BUSY)
                                            .isPresent())
                                    .count()
                            == 20 - 5 - 8);
            assertThat(Sql.rows(bo, "SELECT count(*) FROM pg.ticks")).containsExactly("5000");

            flood(bo, 1);
            flood(cy, 1);
            awaitActive(7);
            assertThat(Sql.rows(ops, "SELECT count(*) FROM pg.ticks")).containsExactly("5000");
        }
    }

    @Test
    void aUserRunsNoMoreThanTheirOwnLimit() throws Exception {
        try (Connection cy = server.connect("cy")) {
            flood(cy, 3);
            awaitActive(2);
            Sql.await(
                    "the third waits",
                    () -> server.engine().queries().running().stream()
                            .anyMatch(query -> query.state() == QueryRecord.State.QUEUED));
        }
    }

    @Test
    void healthTellsOfASpillFolderThatCannotBeUsed(@TempDir Path folder) throws Exception {
        Path spill = folder.resolve("spill");
        try (Served other = Served.inProcess(folder, "limits: {spill_dir: '" + spill + "'}")) {
            assertThat(health(other)).isEqualTo("200 ok");
            Files.delete(spill);
            Files.createFile(spill);
            assertThat(health(other)).isEqualTo("503 limits.spill_dir cannot be written");
        }
    }

    @Test
    void aStartClearsTheSpillFoldersOfDeadProcessesOnly(@TempDir Path folder) throws Exception {
        String config = "limits: {spill_dir: '" + folder.resolve("spill") + "'}";
        Path dead = Files.createDirectories(folder.resolve("spill/mullion-spill-1"));
        Files.createFile(dead.resolve("lock"));
        try (Served first = Served.inProcess(folder, config)) {
            Path own = first.engine().spillFolder();
            Served.inProcess(folder, config).close();

            assertThat(dead).doesNotExist();
            assertThat(own).isDirectory();
        }
    }

    private static void flood(Connection connection, int queries) {
        for (int count = 0; count < queries; count++) {
            Future<String> unused = Sql.start(() -> Sql.outcome(connection, "SELECT n FROM pg.asleep"));
        }
    }

    private static void awaitActive(int count) throws Exception {
        Sql.await(count + " run at the source", () -> Sql.sessions(database, "state = 'active'") == count);
    }

    private static String health(Served served) throws IOException, InterruptedException {
        HttpResponse<String> reply = HttpClient.newHttpClient()
                .send(
                        HttpRequest.newBuilder(URI.create(served.httpUrl() + "/health"))
                                .build(),
                        HttpResponse.BodyHandlers.ofString());
        return reply.statusCode() + " " + reply.body().strip();
    }
}
