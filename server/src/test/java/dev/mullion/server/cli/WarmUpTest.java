package dev.mullion.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.engine.access.User;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Limits;
import dev.mullion.engine.session.Settings;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

class WarmUpTest {
    /** A server would hide a failure of the warm-up. */
    @Test
    void itsQueriesRunAndAreNotListed() throws IOException, SQLException {
        try (Engine engine = new Engine(List.of(), Limits.defaults(), Settings.DEFAULTS)) {
            assertThat(WarmUp.run(engine, new QueryScope(), () -> {})).isEqualTo(603);
            assertThat(engine.queries().list(User.OPERATOR)).isEmpty();
        }
    }
}
