package dev.mullion.engine.admin.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.mullion.engine.scope.QueryScope;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A step that is running stays within reach, whatever has become of its job. */
class SchedulerTest {
    private static final Duration NEVER = Duration.ofDays(1);

    private final Scheduler scheduler = new Scheduler();

    @AfterEach
    void stop() {
        scheduler.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"kept", "replaced", "unscheduled"})
    void cancellingStopsTheStepsOfThatNameOnly(String fate) {
        QueryScope step = begin("job");
        QueryScope other = begin("other");
        change("job", fate);
        assertThat(step.reason()).isEmpty();
        scheduler.cancel("job");
        assertThat(step.reason()).isPresent();
        assertThat(other.reason()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"kept", "replaced", "unscheduled"})
    void closingStopsEveryStep(String fate) {
        QueryScope step = begin("job");
        change("job", fate);
        scheduler.close();
        assertThat(step.reason()).isPresent();
    }

    /** The scope of a step that has begun, and runs until it is cancelled. */
    private QueryScope begin(String name) {
        CompletableFuture<QueryScope> begun = new CompletableFuture<>();
        scheduler.schedule(name, NEVER, scope -> {
            CountDownLatch cancelled = new CountDownLatch(1);
            scope.onCancel(cancelled::countDown);
            begun.complete(scope);
            Uninterruptibles.awaitUninterruptibly(cancelled);
            return NEVER;
        });
        scheduler.start();
        return begun.orTimeout(1, TimeUnit.MINUTES).join();
    }

    private void change(String name, String fate) {
        if (fate.equals("replaced")) {
            scheduler.schedule(name, NEVER, _scope -> NEVER);
        } else if (fate.equals("unscheduled")) {
            scheduler.unschedule(name);
        }
    }
}
