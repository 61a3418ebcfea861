package dev.mullion.integration.serving;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import java.nio.file.Path;
import java.sql.Connection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A few steps of what {@link Soak} does for minutes. */
class LoadTest {
    @Test
    void manyClientsGetRightAnswersAndLeaveNothingRunning(@TempDir Path folder) throws Exception {
        TestDatabase database = TestDatabases.create("postgresql");
        try (Served server = new Served(folder, Workload.prepare(database, folder));
                Connection ops = server.connect("ops")) {
            Workload workload = new Workload(server);
            workload.run(steps -> steps < 3);
            assertThat(workload.faults()).isEmpty();
            assertThat(workload.done()).containsOnlyKeys(Workload.Step.values());
            Sql.await("no statement is left in PostgreSQL", () -> Sql.sessions(database, "state <> 'idle'") == 0);
            assertThat(Sql.rows(
                            ops,
                            "SELECT user_name FROM system.queries WHERE state IN ('planning', 'queued', 'running')"))
                    .containsExactly("ops");
        }
    }
}
