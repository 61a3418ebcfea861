package dev.mullion.engine.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.plan.physical.ExecutorQuery;
import dev.mullion.engine.plan.physical.Step;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Series;
import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** How the tasks of one scan share a feed. The test's own thread is the one that asks for the result. */
@Timeout(30)
class FeedTest {
    private final ExecutorService workers = Executors.newCachedThreadPool();
    private final BlockingQueue<Supplier<Batch>> source = new LinkedBlockingQueue<>();
    private Feed feed;

    private void start(boolean shared) {
        Thread asking = Thread.currentThread();
        Step rows = new Step.Generate(new Series(Plans.newCluster(), 0, 1, OptionalLong.of(3)));
        feed = new Feed(
                new ExecutorQuery.Input("rows", rows, 3, false, false, false, shared),
                new QueryScope(),
                () -> Thread.currentThread().equals(asking));
        feed.start(
                workers,
                _scope -> BatchStream.of(
                        () -> Uninterruptibles.takeUninterruptibly(source).get(), () -> {}));
    }

    @AfterEach
    void stop() {
        source.add(() -> null);
        workers.shutdownNow();
    }

    @Test
    void theAskingThreadTakesOverAndNoBatchIsLostOrRepeated() throws Exception {
        start(false);
        give(1);
        assertThat(onWorker("first").get().get(0, 0)).isEqualTo(1L);
        give(2);
        give(3);
        assertThat(feed.take("asked").get(0, 0)).isEqualTo(2L);
        assertThat(onWorker("first").get()).isNull();
        // A task that DuckDB has set aside may go on in any thread.
        assertThat(onWorker("asked").get().get(0, 0)).isEqualTo(3L);
        source.add(() -> null);
        assertThat(feed.take("asked")).isNull();
    }

    @Test
    void aSecondTaskOnTheAskingThreadDoesNotEndTheFirst() throws Exception {
        start(false);
        give(1);
        give(2);
        assertThat(feed.take("asked").get(0, 0)).isEqualTo(1L);
        assertThat(feed.take("later")).isNull();
        assertThat(onWorker("asked").get().get(0, 0)).isEqualTo(2L);
    }

    @Test
    void aWorkerReadsEverythingIfTheAskingThreadNeverComes() throws Exception {
        start(false);
        give(1);
        give(2);
        assertThat(onWorker("first").get().get(0, 0)).isEqualTo(1L);
        assertThat(onWorker("spare").get()).isNull();
        assertThat(onWorker("first").get().get(0, 0)).isEqualTo(2L);
    }

    @Test
    void aFailureAfterATakeOverIsNotTakenForTheEnd() throws Exception {
        start(false);
        give(1);
        assertThat(onWorker("first").get()).isNotNull();
        source.add(() -> {
            throw ErrorCode.SOURCE_FAILED.error("the disk caught fire");
        });
        assertThatThrownBy(() -> feed.take("asked")).hasMessageContaining("the disk caught fire");
        assertThat(feed.failure()).isPresent();
    }

    @Test
    void aWorkerSharesTheRowsUntilTheSourceKeepsItWaiting() throws Exception {
        start(true);
        give(1);
        give(2);
        assertThat(feed.take("asked").get(0, 0)).isEqualTo(1L);
        // The second batch may take its time to reach the queue.
        Batch shared;
        do {
            shared = onWorker("helping").get();
        } while (shared == null);
        assertThat(shared.get(0, 0)).isEqualTo(2L);
        assertThat(onWorker("helping").get()).isNull();
        give(3);
        assertThat(feed.take("asked").get(0, 0)).isEqualTo(3L);
    }

    private void give(long value) {
        Batch batch = new Batch(List.of(Types.BIGINT));
        batch.add(List.of(value));
        source.add(() -> batch);
    }

    private Future<Batch> onWorker(String task) {
        return workers.submit(() -> feed.take(task));
    }
}
