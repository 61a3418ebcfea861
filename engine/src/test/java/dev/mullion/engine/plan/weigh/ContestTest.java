package dev.mullion.engine.plan.weigh;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContestTest {
    /** Each run's side as a letter, given the expected and the real milliseconds of pushing and of keeping. */
    @ParameterizedTest
    @CsvSource({
        "1000, 200,  1000, 200,  KKKKKKKKKK",
        "200,  1000, 200,  1000, PPPPPPPPPP",
        "1000, 900,  1000, 500,  PPKKKKKKKK",
        "1400, 1400, 1200, 700,  PPKKKKKKKK",
        "1400, 1400, 300,  700,  PPPPPPPPPP",
        "1000, 900,  1000, 1300, PPKKPPPPPP",
        "1000, 900,  1000, 4000, PPKPPPPPPP",
        "1000, 900,  1000, 970,  PPKKPPPPPP",
        "1000, 200,  300,  9000, KKPPPPPPPP",
        "26000, 21000, 26000, 21000, PKKKKKKKKK",
        "10,   9,    10,   5,    PPPPPPPPPP"
    })
    void itSettlesOnTheQuickerSideAndStaysThere(
            double pushed, double kept, double reallyPushed, double reallyKept, String sides) {
        Contest contest = new Contest();
        Random noise = new Random(1);
        StringBuilder taken = new StringBuilder();
        while (taken.length() < sides.length()) {
            boolean keeps = contest.keeps(pushed * 1e6, kept * 1e6);
            contest.ran(keeps, (keeps ? reallyKept : reallyPushed) * 1e6 * (1 + noise.nextDouble() / 20), true);
            taken.append(keeps ? 'K' : 'P');
        }
        assertThat(taken.toString()).isEqualTo(sides);
    }

    @Test
    void aRunThatWasClosedEarlyTellsNothingInItsFavour() {
        Contest contest = new Contest();
        contest.keeps(1e9, 1e9);
        contest.ran(false, 1e9, true);
        contest.ran(true, 1e6, false);
        assertThat(contest.best(true)).isEmpty();
    }
}
