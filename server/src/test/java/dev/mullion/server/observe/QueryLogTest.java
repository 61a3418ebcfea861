package dev.mullion.server.observe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.engine.admin.control.QueryRecord;
import dev.mullion.engine.admin.control.QueryRecord.State;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.scope.Progress;
import dev.mullion.server.config.Config;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QueryLogTest {
    private static final QueryRecord FAILED = new QueryRecord(
            "id1",
            "ana",
            "SELECT CAST('hush\n\"' AS INT) FROM pg.t",
            State.FAILED,
            Instant.parse("2026-01-05T09:30:00Z"),
            Duration.ofNanos(1_500_000),
            0,
            List.of(new Progress.Read("pg", "public", "t", List.of("b", "a"))),
            Optional.of(ErrorCode.INVALID_VALUE.error("'hush' is no number")));
    private static final String START = "{\"started\":\"2026-01-05T09:30:00Z\",\"id\":\"id1\",\"user\":\"ana\","
            + "\"state\":\"failed\",\"millis\":1.500,\"rows\":0,\"sources\":[\"pg\"],\"tables\":{\"pg.public.t\":[\"a\",\"b\"]},\"code\":\"INVALID_VALUE\"";

    @TempDir
    Path folder;

    @Test
    void keepsValuesOutUnlessAsked() throws IOException {
        assertThat(write("path: a", FAILED)).hasContent(START + ",\"text\":\"SELECT CAST(? AS INT) FROM pg.t\"}");
        assertThat(write("path: b, text: none", FAILED)).hasContent(START + "}");
        assertThat(write("path: c, text: full", FAILED))
                .hasContent(START + ",\"error\":\"'hush' is no number\","
                        + "\"text\":\"SELECT CAST('hush\\n\\\"' AS INT) FROM pg.t\"}");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve("c"))))
                .isEqualTo("rw-------");
    }

    @Test
    void leavesOutWhatIsNoStatement() throws IOException {
        QueryRecord stray = new QueryRecord(
                "id2",
                "ana",
                "hush",
                State.FAILED,
                Instant.EPOCH,
                Duration.ZERO,
                0,
                List.of(),
                Optional.of(ErrorCode.SYNTAX.error("found hush")));
        assertThat(write("path: q", stray)).content().contains("SYNTAX").doesNotContain("hush");
    }

    @Test
    void leavesOutQuickStatementsThatWentWell() throws IOException {
        Path log = write("path: logs/q, slower_than: 1s", finished("quick", 999), finished("slow", 1000), FAILED);
        assertThat(ids(log)).containsExactly("slow", "id1");
    }

    @Test
    void keepsOnlySoManyFullFiles() throws IOException {
        QueryRecord[] queries =
                IntStream.range(10, 60).mapToObj(id -> finished("q" + id, 1)).toArray(QueryRecord[]::new);
        Path log = write("path: q, max_size: 1KB, keep: 2", queries);
        List<String> kept = new ArrayList<>();
        for (Path file : List.of(folder.resolve("q.2"), folder.resolve("q.1"), log)) {
            assertThat(Files.size(file)).isBetween(1L, 1024L);
            kept.addAll(ids(file));
        }
        assertThat(kept)
                .isEqualTo(IntStream.range(60 - kept.size(), 60)
                        .mapToObj(id -> "q" + id)
                        .toList());
        assertThat(folder.resolve("q.3")).doesNotExist();
    }

    @Test
    void refusesWhatItCannotDo() {
        assertThatThrownBy(() -> write("path: .")).hasMessageContaining("[CONFIG] query_log: cannot write");
        assertThatThrownBy(() -> write("text: full")).hasMessageContaining("needs a path");
        assertThatThrownBy(() -> write("path: q, kep: 1")).hasMessageContaining("keep");
    }

    private Path write(String options, QueryRecord... queries) throws IOException {
        Path file = Files.writeString(folder.resolve("mullion.yaml"), "server: {query_log: {" + options + "}}");
        QueryLog.Options read = Config.load(file, Map.of()).server().queryLog().orElseThrow();
        try (QueryLog log = QueryLog.open(read)) {
            Stream.of(queries).forEach(log);
        }
        return read.path();
    }

    private static List<String> ids(Path log) throws IOException {
        return Files.readAllLines(log).stream()
                .map(line -> line.replaceAll(".*\"id\":\"(\\w+)\".*", "$1"))
                .toList();
    }

    private static QueryRecord finished(String id, long millis) {
        return new QueryRecord(
                id,
                "ana",
                "VALUES 1",
                State.FINISHED,
                Instant.EPOCH,
                Duration.ofMillis(millis),
                1,
                List.of(),
                Optional.empty());
    }
}
