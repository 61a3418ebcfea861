package dev.mullion.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.engine.access.User;
import dev.mullion.engine.admin.control.QueryRecord;
import dev.mullion.engine.session.Engine;
import dev.mullion.server.config.Config;
import dev.mullion.server.endpoint.TestServer;
import dev.mullion.server.output.Format;
import dev.mullion.server.shell.Shell;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jline.terminal.Size;
import org.jline.terminal.impl.LineDisciplineTerminal;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Types at an emulated terminal, with the statements running here or on a server. */
class ShellTest {
    private static final String CONTROL_C = "\3";

    private static TestServer server;

    @TempDir
    Path folder;

    @BeforeAll
    static void start(@TempDir Path data) throws Exception {
        server = new TestServer(data);
    }

    @AfterAll
    static void stop() throws IOException {
        server.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void completesKeywordsSourcesTablesColumnsAndSymbols(boolean remote) throws Exception {
        try (Typist typist = new Typist(remote)) {
            typist.enter("sel\tcount_i\tqty > 100) as many from lit\tti\t k wher\tk.pr\t > 0;", "{\"many\":7}");
            typist.enter("\\pi sector (\\sig\tticker = 'BOLT' (lite.names));", "Transport");
        }
        assertThat(history())
                .contains(
                        "select count_if(qty > 100) as many from lite.ticks k where k.price > 0;",
                        "\\\\pi sector (σ ticker = 'BOLT' (lite.names));");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void showsProgressAndCancels(boolean remote) throws Exception {
        try (Typist typist = new Typist(remote)) {
            typist.type("SELECT MAX(n) FROM big.endless; SELECT 40 + 2 AS later;\r", " s, Ctrl-C cancels");
            typist.type(CONTROL_C, "the query was cancelled");
            typist.await("mullion> ");
            typist.enter("SELECT COUNT(*) AS n FROM big.numbers;", "{\"n\":100000}");
            assertThat(typist.engine.queries().list(User.OPERATOR))
                    .filteredOn(query -> query.text().contains("endless"))
                    .singleElement()
                    .matches(query -> query.state() == QueryRecord.State.CANCELLED);
            assertThat(typist.screen()).doesNotContain("{\"later\":42}");
        }
    }

    @Test
    void historyIsPrivateAndKeepsNoSecret() throws Exception {
        try (Typist typist = new Typist(false)) {
            typist.enter("SELECT 'a;\rb' AS two_lines;", "a;\\nb");
            typist.enter("SELECT 'hush' AS api_key, 1 + 1 AS n;", "\"n\":2");
            typist.enter("SELECT 'mongodb://me:hush@db', 1 + 2 AS n;", "\"n\":3");
            typist.enter(" SELECT 'hush', 1 + 3 AS n;", "\"n\":4");
        }
        assertThat(history()).contains("two_lines").doesNotContain("hush");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve("history"))))
                .isEqualTo("rw-------");
        try (Typist typist = new Typist(false)) {
            typist.enter("\20", "{\"two_lines\":\"a;\\nb\"}");
        }
    }

    @Test
    void aPipeGoesOnAfterAnError() throws IOException {
        Path script = Files.writeString(folder.resolve("more.sql"), "SELECT '\\pi' AS kept");
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        String input = """
                \\format csv
                R := [
                | a |
                | 1 |
                ];
                \\pi b
                  (R);
                \\nothing
                \\include %s
                \\tables lite
                \\pi a + 1 \\to b (R)""".formatted(script);
        Terminal terminal =
                Terminal.of(new ByteArrayInputStream(input.getBytes(StandardCharsets.UTF_8)), out, err, Map.of());
        assertThat(Main.run(terminal, "shell", "--url", server.endpoint().httpUrl()))
                .isEqualTo(1);
        assertThat(out.toString(StandardCharsets.UTF_8)).isEqualTo("""
                kept
                \\pi
                source,schema,table,type
                lite,main,names,TABLE
                lite,main,ticks,TABLE
                b
                2
                """);
        assertThat(err.toString(StandardCharsets.UTF_8)).isEqualTo("""
                The format is csv.
                [UNKNOWN_COLUMN] line 1, column 3: unknown column b; did you mean a?
                  π b
                    ^
                [SYNTAX] the shell has no \\nothing; \\help lists what it has
                """);
    }

    private String history() throws IOException {
        return Files.readString(folder.resolve("history"));
    }

    /** A shell, its keyboard and what it has printed. */
    private final class Typist extends OutputStream {
        private final ByteArrayOutputStream printed = new ByteArrayOutputStream(); // guarded by this
        private final LineDisciplineTerminal terminal;
        private final Engine engine;
        private final Runner runner;
        private final CompletableFuture<Void> ended;
        private int read;

        Typist(boolean remote) throws IOException {
            terminal = new LineDisciplineTerminal("test", "xterm", this, StandardCharsets.UTF_8);
            terminal.setSize(Size.of(200, 50));
            engine = remote
                    ? server.engine()
                    : Config.empty()
                            .withSource("lite=" + server.urls().get("lite"))
                            .withSource("big=" + server.urls().get("big"))
                            .openEngine();
            runner = remote
                    ? RemoteRunner.connect(server.endpoint().httpUrl(), new Properties(), List.of())
                    : new LocalRunner(engine);
            ended = CompletableFuture.runAsync(
                    () -> {
                        try (Shell shell = new Shell(runner, Format.JSONL, Duration.ofMinutes(1))) {
                            shell.converse(terminal, Optional.of(folder.resolve("history")));
                        } catch (IOException failure) {
                            throw new UncheckedIOException(failure);
                        }
                    },
                    work -> new Thread(work).start());
            await("mullion> ");
        }

        /** Types a line, and waits for its answer and for the next prompt. */
        void enter(String keys, String answer) throws IOException {
            type(keys + "\r", answer);
            await("mullion> ");
        }

        void type(String keys, String answer) throws IOException {
            terminal.processInputBytes(keys.getBytes(StandardCharsets.UTF_8));
            await(answer);
        }

        synchronized String screen() {
            return printed.toString(StandardCharsets.UTF_8);
        }

        synchronized void await(String text) {
            long deadline = System.nanoTime() + Duration.ofSeconds(30).toNanos();
            while (screen().indexOf(text, read) < 0 && deadline - System.nanoTime() > 0) {
                try {
                    wait(1_000);
                } catch (InterruptedException interrupted) {
                    throw new AssertionError(interrupted);
                }
            }
            assertThat(screen().substring(read)).contains(text);
            read = screen().indexOf(text, read) + text.length();
        }

        @Override
        public synchronized void write(int next) {
            printed.write(next);
            notifyAll();
        }

        @Override
        public void close() throws IOException {
            try (runner) {
                terminal.processInputBytes("\\quit\r".getBytes(StandardCharsets.UTF_8));
                ended.orTimeout(1, TimeUnit.MINUTES).join();
            }
        }
    }
}
