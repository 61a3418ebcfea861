package dev.mullion.engine.value;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.plan.type.Types;
import org.junit.jupiter.api.Test;

class FaultsTest {
    @Test
    void aLongMisfitIsCutBetweenCharacters() {
        assertThat(Faults.misfit("db.t", "n", "a" + "😀".repeat(100), Types.INTEGER)
                        .detail())
                .contains("'a" + "😀".repeat(79) + "...'");
    }
}
