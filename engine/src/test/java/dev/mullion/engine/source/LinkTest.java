package dev.mullion.engine.source;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import dev.mullion.plan.Each;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;

class LinkTest {
    @Test
    void aTimingOnABusyMachineIsSoonOutvotedAndALinkThatStaysSlowIsBelieved() {
        AtomicLong now = new AtomicLong();
        LinkTimings timings = new LinkTimings(new Ticker() {
            @Override
            public long read() {
                return now.get();
            }
        });
        Link slow = new Link(2e7, 160);
        Link quick = new Link(1e5, 1);
        BiFunction<Duration, Link, Link> after = (pause, timed) -> {
            now.addAndGet(pause.toNanos());
            return timings.best(() -> timed);
        };

        assertThat(after.apply(Duration.ZERO, slow)).isEqualTo(slow);
        assertThat(after.apply(Duration.ofSeconds(1), quick)).isEqualTo(slow);
        assertThat(after.apply(Duration.ofSeconds(1), quick)).isEqualTo(quick);
        assertThat(Each.index(3, _time -> after.apply(Duration.ofMinutes(10), slow)))
                .containsExactly(quick, quick, slow);
    }
}
