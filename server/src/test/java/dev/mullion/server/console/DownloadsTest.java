package dev.mullion.server.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.engine.access.User;
import dev.mullion.engine.run.SpillSpace;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Limits;
import dev.mullion.engine.session.Settings;
import dev.mullion.plan.Each;
import dev.mullion.server.output.Format;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DownloadsTest {
    private static final String ROWS = "SELECT n FROM generate_series(1, 10000) g(n)";
    private static final User ANA = new User("ana", false, List.of());

    @Test
    void oneUsersFilesShareOneLimit(@TempDir Path folder) throws IOException {
        Limits usual = Limits.defaults();
        Limits small = new Limits(
                usual.memoryBytes(),
                usual.queryTimeout(),
                usual.turns(),
                new SpillSpace(folder, 1 << 20),
                usual.maxWork());
        try (Engine engine = new Engine(List.of(), small, Settings.DEFAULTS);
                Downloads downloads = new Downloads(engine)) {
            String first = make(downloads, ANA);
            assertThatThrownBy(() -> Each.index(20, _number -> make(downloads, ANA)))
                    .hasMessageStartingWith("[LIMIT_EXCEEDED] your downloads");
            assertThat(make(downloads, User.OPERATOR)).isNotEmpty();

            downloads.take(ANA, first);
            assertThat(make(downloads, ANA)).isNotEmpty();
        }
    }

    private static String make(Downloads downloads, User user) {
        return downloads
                .make(user, ROWS, Format.CSV, new QueryScope())
                .get("file")
                .asText();
    }
}
