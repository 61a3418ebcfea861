package dev.mullion.server.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.scope.Tenant;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Types;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** With an encoder that is no protocol's. */
@Timeout(60)
class ReadAheadTest {
    private record Numbers(List<Object> values) implements EncodedRows<Numbers> {
        @Override
        public int count() {
            return values.size();
        }

        @Override
        public long bytes() {
            return 8L * count();
        }

        @Override
        public Numbers part(int from, int to) {
            return new Numbers(values.subList(from, to));
        }
    }

    @ParameterizedTest
    @CsvSource({"5000, 9999, 700", "5000, 2049, 1", "0, 10, 10", "200000, 200000, 50000"})
    void givesEachRowOnceInRepliesOfAtMostTheSizeAsked(int rows, int most, int reply) {
        ReadAhead<Numbers> ahead = start(numbers(rows), most);
        List<Object> all = new ArrayList<>();
        for (boolean last = false; !last; ) {
            ReadAhead.Taken<Numbers> taken = ahead.take(reply);
            assertThat(taken.count()).isLessThanOrEqualTo(reply);
            taken.parts().forEach(part -> all.addAll(part.values()));
            last = taken.last();
        }
        assertThat(all)
                .isEqualTo(IntStream.range(0, Math.min(rows, most)).boxed().toList());
    }

    @Test
    void theRowsBeforeAFailureAreNotTheLast() {
        BatchStream rows = numbers(3);
        ReadAhead<Numbers> ahead = start(
                BatchStream.of(
                        () -> Optional.ofNullable(rows.next())
                                .orElseThrow(() -> ErrorCode.SOURCE_FAILED.error("it broke off")),
                        rows::close),
                10);
        assertThat(ahead.endsWithin(Duration.ofSeconds(30), 10)).isFalse();
        ReadAhead.Taken<Numbers> first = ahead.take(10);
        assertThat(first.count()).isEqualTo(3);
        assertThat(first.last()).isFalse();
        assertThatThrownBy(() -> ahead.take(10)).hasMessageContaining("it broke off");
    }

    private static BatchStream numbers(int count) {
        return BatchStream.of(List.of(Types.INTEGER), Each.index(count, List::<Object>of));
    }

    private static ReadAhead<Numbers> start(BatchStream rows, int most) {
        return new ReadAhead<>(
                rows,
                (batch, count) -> new Numbers(Each.index(count, row -> batch.get(row, 0))),
                most,
                new QueryScope(),
                task -> new Thread(task).start(),
                Tenant.SERVER.hold(0));
    }
}
