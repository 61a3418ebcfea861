package dev.mullion.integration.continuous;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.engine.access.User;
import dev.mullion.integration.rollup.Lab;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/** A server's engine, whose continuous queries can be waited for. */
final class Bay implements AutoCloseable {
    static final String QUICK = "poll = '20ms'";

    final Lab lab;

    Bay(Path folder, SourceConfig... sources) {
        lab = new Lab(folder, sources);
        lab.engine.scheduler().start();
    }

    /** The options of a source whose tables all have this change time. */
    static Map<String, Object> growing(String column) {
        return Map.of("change_time", column);
    }

    String run(String script) {
        return lab.run(script);
    }

    String status(String query, String columns) {
        return run("SELECT " + columns + " FROM system.continuous_queries WHERE name = '" + query + "'");
    }

    /** Waits until a whole poll has begun and ended, and has left no closed window unwritten. */
    void settle(String query) {
        long before = (Long) row(query).get(8);
        await(query, row -> (Long) row.get(8) >= before + 2 && row.get(1).equals("running"));
    }

    void awaitState(String query, String state) {
        await(query, row -> row.get(1).equals(state));
    }

    private void await(String query, Predicate<List<Object>> reached) {
        Instant giveUp = Instant.now().plusSeconds(60);
        for (List<Object> row = row(query); !reached.test(row); row = row(query)) {
            assertThat(Instant.now()).as("waiting for %s", row).isBefore(giveUp);
            assertThat(String.valueOf(row.get(10))).doesNotContain("[INTERNAL]");
            LockSupport.parkNanos(5_000_000);
        }
    }

    private List<Object> row(String query) {
        return lab.engine.systemTables().stream()
                .filter(table -> table.name().equals("continuous_queries"))
                .flatMap(table -> table.rows().apply(User.OPERATOR).stream())
                .filter(row -> row.get(0).equals(query))
                .findFirst()
                .orElseThrow();
    }

    @Override
    public void close() {
        lab.close();
    }
}
