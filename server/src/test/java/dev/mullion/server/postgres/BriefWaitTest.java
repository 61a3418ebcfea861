package dev.mullion.server.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import org.junit.jupiter.api.Test;

class BriefWaitTest {
    private long micros;
    private int looks;
    private final BriefWait pause = new BriefWait(new Ticker() {
        @Override
        public long read() {
            return micros * 1000;
        }
    });

    @Test
    void waitsOnlyForAClientThatWasQuickLastTime() {
        pause.woken();
        assertThat(comesAfter(50)).isFalse();
        assertThat(looks).isZero();

        assertThat(comesAfter(150)).isTrue();
        assertThat(comesAfter(5_000)).isFalse();
        assertThat(looks).isEqualTo(20);

        assertThat(comesAfter(5_000)).isFalse();
        assertThat(looks).isZero();
    }

    /** Whether the message was waited for. Each look takes 10 microseconds. */
    private boolean comesAfter(long delay) {
        long due = micros + delay;
        looks = 0;
        boolean came = pause.until(() -> {
            looks++;
            micros += 10;
            return micros >= due;
        });
        if (!came) {
            micros = due;
            pause.woken();
        }
        return came;
    }
}
