package dev.mullion.connectors.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.engine.scope.QueryScope;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class FetchTurnsTest {
    @Test
    @Timeout(30)
    void oneThatWaitsForItsTurnCanBeCancelledAndAFailureGivesTheTurnBack() {
        FetchTurns turns = new FetchTurns(1);
        QueryScope waiting = new QueryScope();

        assertThatThrownBy(() -> turns.inTurn(new QueryScope(), () -> {
                    CompletableFuture<String> second =
                            CompletableFuture.supplyAsync(() -> turns.inTurn(waiting, () -> "fetched"));
                    while (!waiting.progress().isQueued()) {
                        assertThat(second).isNotDone();
                        Thread.onSpinWait();
                    }
                    waiting.cancel();
                    return second.join();
                }))
                .hasMessageContaining("[CANCELLED]");
        assertThat(turns.inTurn(new QueryScope(), () -> "fetched")).isEqualTo("fetched");
    }
}
