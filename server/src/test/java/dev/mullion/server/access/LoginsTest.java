package dev.mullion.server.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.engine.access.User;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LoginsTest {
    private static final String WRONG = "[LOGIN_FAILED] the user name or the password is wrong";

    private final AtomicLong clock = new AtomicLong();
    private final Logins logins = new Logins(List.of(account("ana"), account("bob")), clock::get);

    private static Account account(String name) {
        return new Account(
                new User(name, false, List.of()), PasswordHash.of(name + "-sécret", PasswordHash.FEWEST_ITERATIONS));
    }

    private void pass(long seconds) {
        clock.addAndGet(TimeUnit.SECONDS.toNanos(seconds));
    }

    @Test
    void aHashIsSaltedAndAgreesWithAnotherImplementation() {
        assertThat(account("ana").password().text())
                .isNotEqualTo(account("ana").password().text());
        // Python's hashlib.pbkdf2_hmac('sha256', 'sécret'.encode(), bytes(16), 1000)
        PasswordHash known = PasswordHash.parse(
                        "pbkdf2-sha256:1000:AAAAAAAAAAAAAAAAAAAAAA:3NfkuJWuq1dXIH8JdDflkirqdg5Si0PHvxvmPdhuchA")
                .orElseThrow();
        assertThat(known.matches("sécret")).isTrue();
        assertThat(known.matches("secret")).isFalse();
        assertThat(known.matches("")).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ana", "bob", "nobody"})
    void pausesDoubleAlikeWhetherTheUserHasLoggedInOrExists(String name) {
        logins.check("bob", "bob-sécret", "here");
        for (int attempt = 0; attempt < Logins.FREE_FAILURES; attempt++) {
            assertThatThrownBy(() -> logins.check(name, "guess", "here")).hasMessage(WRONG);
        }
        for (int seconds : new int[] {1, 2, 4, 8, 16, 32, 64, 64}) {
            assertThatThrownBy(() -> logins.check(name, name + "-sécret", "here"))
                    .hasMessageEndingWith("try again in " + seconds + " s");
            pass(seconds);
            assertThatThrownBy(() -> logins.check(name, "guess", "here")).hasMessage(WRONG);
        }
        assertThat(logins.check("ana", "ana-sécret", "elsewhere").user().name()).isEqualTo("ana");
        pass(64);
        assertThat(logins.check("ana", "ana-sécret", "here").user().name()).isEqualTo("ana");
    }

    @Test
    void guessesAtManyNamesPauseTheAddressButForThoseItKnows() {
        logins.check("bob", "bob-sécret", "here");
        for (int attempt = 0; attempt < Logins.FREE_FAILURES_OF_ADDRESS; attempt++) {
            String name = "user" + attempt;
            assertThatThrownBy(() -> logins.check(name, "guess", "here")).hasMessage(WRONG);
        }
        assertThatThrownBy(() -> logins.check("ana", "ana-sécret", "here")).hasMessageContaining("too many");
        assertThat(logins.check("bob", "bob-sécret", "here").user().name()).isEqualTo("bob");
    }

    @Test
    void onesPasswordIsNotAnothers() {
        logins.check("bob", "bob-sécret", "here");
        assertThatThrownBy(() -> logins.check("ana", "bob-sécret", "here")).hasMessage(WRONG);
        assertThatThrownBy(() -> logins.check("operator", "", "here")).hasMessage(WRONG);
        assertThat(logins.token("ana")).isPresent().isNotEqualTo(logins.token("bob"));
        assertThat(logins.token("operator")).isEmpty();
    }
}
