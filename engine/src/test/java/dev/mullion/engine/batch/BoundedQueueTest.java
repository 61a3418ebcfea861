package dev.mullion.engine.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.scope.QueryScope;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class BoundedQueueTest {
    private static final Executor THREADS = task -> new Thread(task).start();

    private final QueryScope scope = new QueryScope();
    private final BoundedQueue<Integer> queue = new BoundedQueue<>(scope, 3, 100, Integer::longValue);

    @Test
    void givesEveryItemOfEveryProducerOnceAndThenEnds() {
        CountDownLatch started = new CountDownLatch(1);
        for (int first : List.of(0, 500)) {
            queue.produce(THREADS, items -> {
                Uninterruptibles.awaitUninterruptibly(started);
                IntStream.range(first, first + 500).forEach(items::accept);
            });
        }
        started.countDown();
        assertThat(Stream.generate(queue::take).takeWhile(Objects::nonNull).sorted())
                .containsExactlyElementsOf(IntStream.range(0, 1000).boxed().toList());
    }

    @ParameterizedTest
    @CsvSource({"1, 3", "60, 2"})
    void aProducerWaitsAtEitherBoundUntilItIsCancelled(int item, int expected) {
        AtomicInteger made = new AtomicInteger();
        queue.produce(
                THREADS,
                items -> Stream.generate(() -> item).forEach(each -> {
                    made.incrementAndGet();
                    items.accept(each);
                }));
        queue.await(queue::isFull);
        scope.cancel();
        queue.awaitProducers();
        assertThat(made).hasValue(expected);
        assertThatThrownBy(queue::take).hasMessageContaining("CANCELLED");
    }

    @Test
    void aFailureComesAfterTheItemsBeforeItAndIsNeverTheEnd() {
        queue.produce(Runnable::run, items -> {
            items.accept(1);
            throw ErrorCode.SOURCE_FAILED.error("it broke off");
        });
        assertThat(queue.rest()).isEmpty();
        assertThat(queue.take()).isEqualTo(1);
        assertThatThrownBy(queue::take).hasMessageContaining("it broke off");
        assertThatThrownBy(queue::take).hasMessageContaining("it broke off");
    }
}
