package dev.mullion.engine.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.dialects.type.Types;
import org.junit.jupiter.api.Test;

class FaultsTest {
    @Test
    void aLongMisfitIsCutBetweenCharacters() {
        assertThat(Faults.misfit("db.t", "n", "a" + "😀".repeat(100), Types.INTEGER)
                        .detail())
                .contains("'a" + "😀".repeat(79) + "...'");
    }
}
