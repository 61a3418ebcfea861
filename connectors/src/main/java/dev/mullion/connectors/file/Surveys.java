package dev.mullion.connectors.file;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.mullion.connectors.config.FileConfig;
import dev.mullion.connectors.config.FileConfig.Format;
import dev.mullion.connectors.file.format.KeyFolders;
import dev.mullion.connectors.file.format.ReadFindings;
import dev.mullion.connectors.file.format.RecordInput;
import dev.mullion.connectors.file.format.RecordReader;
import dev.mullion.connectors.file.format.Row;
import dev.mullion.connectors.file.table.StoredFile;
import dev.mullion.connectors.file.table.TablePart;
import dev.mullion.connectors.file.value.Survey;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

/** Surveys each file once for as long as it stays the same. Thread-safe. */
final class Surveys {
    private static final int KEPT = 20_000;

    /** A JSON Lines file is cut into slices of at least this size, to survey on all cores. */
    private static final long SLICE_BYTES = 4 << 20;

    /** Two writes this close together may leave the same modification time. */
    private static final Duration CLOCK_TICK = Duration.ofMillis(50);

    private final Cache<Key, TablePart> known =
            Caffeine.newBuilder().maximumSize(KEPT).build();

    private record Key(Path path, FileConfig config) {}

    private record Slice(StoredFile file, long from, long to) implements RecordInput {
        @Override
        public String label() {
            return file.label();
        }

        @Override
        public Format format() {
            return Format.JSONL;
        }

        @Override
        public List<KeyFolders.Value> folders() {
            return file.folders();
        }

        @Override
        public InputStream open() throws IOException {
            return file.open(from, to);
        }
    }

    TablePart of(StoredFile file, FileConfig config, QueryScope scope) {
        Key key = new Key(file.path(), config);
        TablePart part = known.getIfPresent(key);
        if (part != null && part.input().equals(file)) {
            return part;
        }
        boolean settled = !file.isFresh(CLOCK_TICK);
        part = new TablePart(file, inSlices(file, config, scope).orElseGet(() -> Survey.of(file, config, scope)));
        if (settled) {
            known.put(key, part);
        }
        return part;
    }

    /** A slice does not know its line numbers, so a file with anything to report is surveyed again in one piece. */
    private static Optional<Survey> inSlices(StoredFile file, FileConfig config, QueryScope scope) {
        int count = (int)
                Math.min(file.size() / SLICE_BYTES, 8L * Runtime.getRuntime().availableProcessors());
        if (count < 2 || !startsAsPlainLines(file, config)) {
            return Optional.empty();
        }
        AtomicBoolean irregular = new AtomicBoolean();
        List<Survey> surveys = IntStream.range(0, count)
                .parallel()
                .mapToObj(index -> {
                    Optional<Survey> survey =
                            irregular.get() ? Optional.empty() : slice(file, config, index, count, scope);
                    irregular.compareAndSet(false, survey.isEmpty());
                    return survey;
                })
                .flatMap(Optional::stream)
                .toList();
        return irregular.get() ? Optional.empty() : Optional.of(Survey.joining(surveys));
    }

    private static Optional<Survey> slice(StoredFile file, FileConfig config, int index, int count, QueryScope scope) {
        try {
            long step = file.size() / count;
            long from = index == 0 ? 0 : afterLine(file, step * index);
            long to = index == count - 1 ? file.size() : afterLine(file, step * (index + 1));
            return Optional.of(Survey.of(new Slice(file, from, to), config, scope))
                    .filter(survey -> isPlainLines(survey.findings()) && !survey.quotesLines());
        } catch (IOException | MullionException toBeFoundAgain) {
            return Optional.empty();
        }
    }

    private static long afterLine(StoredFile file, long from) throws IOException {
        try (InputStream bytes = new BufferedInputStream(file.open(from, Math.min(file.size(), from + SLICE_BYTES)))) {
            for (long at = from; ; at++) {
                int each = bytes.read();
                if (each == '\n') {
                    return at + 1;
                }
                if (each < 0) {
                    throw new IOException("no line ends in this slice");
                }
            }
        }
    }

    private static boolean startsAsPlainLines(StoredFile file, FileConfig config) {
        try (RecordReader records = new RecordReader(file, config)) {
            return records.next(new Row()) && isPlainLines(records.findings());
        }
    }

    private static boolean isPlainLines(ReadFindings findings) {
        return findings.layout().equals(new ReadFindings.Layout.Json(true))
                && findings.obstacle().isEmpty()
                && !findings.isCompressed();
    }
}
