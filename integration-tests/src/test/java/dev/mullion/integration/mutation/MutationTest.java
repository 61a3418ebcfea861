package dev.mullion.integration.mutation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Result;
import dev.mullion.server.config.Config;
import dev.mullion.server.demo.DemoSources;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Damaged statements give rows or a clean error. -Dmutation.count and -Dmutation.seed choose which are run. */
class MutationTest {
    /** A source that refuses our SQL shows a fault of ours as much as an exception does. */
    private static final Set<ErrorCode> FAULTS = Set.of(ErrorCode.INTERNAL, ErrorCode.SOURCE_FAILED);

    /** These can be asked for endless work, so they are cancelled after a while, and must then stop. */
    private static final Pattern GENERATORS = Pattern.compile("SERIES|NATURALS|FILL");

    private static final String ROWS = "rows";
    private static final int HANG_SECONDS = 60;
    private static final int ENOUGH_ROWS = 10_000;

    private static DemoSources sources;
    private static Engine engine;
    private static ExecutorService threads;
    private static List<String> seeds;

    @BeforeAll
    static void start(@TempDir Path data) throws IOException, SQLException {
        sources = DemoSources.create();
        Config config = sources.config();
        engine = new Config(config.server(), data, config.limits(), config.defaults(), config.sources()).openEngine();
        threads = Executors.newCachedThreadPool();
        seeds = Resources.readLines(MutationTest.class.getResource("seeds.txt"), StandardCharsets.UTF_8).stream()
                .map(line -> line.replace("\\n", "\n"))
                .toList();
        seeds.stream().filter(seed -> seed.startsWith("CREATE")).forEach(seed -> run(seed, new QueryScope()));
    }

    @AfterAll
    static void stop() throws IOException {
        threads.shutdownNow();
        engine.close();
        sources.close();
    }

    @Test
    void everySeedIsValid() throws InterruptedException {
        for (String seed : seeds) {
            assertThat(outcome(seed).kind()).as(seed).isEqualTo(ROWS);
        }
    }

    @Test
    void mutantsGiveRowsOrACleanError() throws InterruptedException {
        long first = Long.getLong("mutation.seed", 1);
        int count = Integer.getInteger("mutation.count", 300);
        Mutator mutator = new Mutator(seeds);
        Map<String, Integer> tally = new TreeMap<>();
        List<String> faults = new ArrayList<>();
        for (long seed = first; seed < first + count; seed++) {
            String statement = mutator.statement(seed);
            Outcome outcome = outcome(statement);
            tally.merge(outcome.kind(), 1, Integer::sum);
            if (!outcome.fault().isEmpty()) {
                faults.add("seed " + seed + ": " + outcome.fault() + "\n    " + statement + "\n");
            }
        }
        System.out.println(count + " mutants: " + tally);
        assertThat(String.join("", faults)).isEmpty();
        assertThat(tally.getOrDefault(ROWS, 0))
                .as("mutants that ran to the end")
                .isGreaterThanOrEqualTo(count / 10);
    }

    private record Outcome(String kind, String fault) {}

    private static Outcome outcome(String statement) throws InterruptedException {
        QueryScope scope = new QueryScope();
        if (!seeds.contains(statement) && GENERATORS.matcher(statement).find()) {
            CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS).execute(scope::cancel);
        }
        try {
            threads.submit(() -> run(statement, scope)).get(HANG_SECONDS, TimeUnit.SECONDS);
            return new Outcome(ROWS, "");
        } catch (TimeoutException hang) {
            return new Outcome("hang", "no end in " + HANG_SECONDS + " seconds");
        } catch (ExecutionException thrown) {
            return thrown.getCause() instanceof MullionException failure
                    ? new Outcome(failure.code().name(), FAULTS.contains(failure.code()) ? failure.getMessage() : "")
                    : new Outcome("exception", String.valueOf(thrown.getCause()));
        } finally {
            scope.cancel();
        }
    }

    private static void run(String statement, QueryScope scope) {
        if (!(engine.openSession().execute(statement, List.of(), scope) instanceof Result.Rows rows)) {
            return;
        }
        try (BatchStream stream = rows.stream()) {
            long read = 0;
            for (Batch batch = stream.next(); batch != null && read < ENOUGH_ROWS; batch = stream.next()) {
                read += batch.size();
            }
        }
    }
}
