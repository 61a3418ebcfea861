package dev.mullion.server.console;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.RemovalCause;
import com.google.common.util.concurrent.AtomicLongMap;
import dev.mullion.engine.access.User;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.language.parse.Script;
import dev.mullion.engine.language.parse.Statement;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.Session;
import dev.mullion.server.http.Reply;
import dev.mullion.server.output.Format;
import dev.mullion.server.output.LocalRows;
import dev.mullion.server.output.ResultFile;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.eclipse.jetty.http.HttpStatus;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Whole results as files. Each waits in the spill folder for its page to take it, once. Those of one user share one
 * limit, so that nobody can fill the folder. Thread-safe.
 */
final class Downloads implements AutoCloseable {
    private static final long MOST_BYTES = 1 << 30;

    private record Waiting(String owner, Path file, long bytes) {}

    private final Engine engine;
    private final AtomicLongMap<String> held = AtomicLongMap.create();
    private final Cache<String, Waiting> waiting = Caffeine.newBuilder()
            .executor(Runnable::run)
            .scheduler(com.github.benmanes.caffeine.cache.Scheduler.systemScheduler())
            .expireAfterWrite(Duration.ofMinutes(2))
            .removalListener((@Nullable String _id, @Nullable Waiting gone, RemovalCause _why) ->
                    Optional.ofNullable(gone).ifPresent(this::delete))
            .build();

    Downloads(Engine engine) {
        this.engine = engine;
    }

    /** Runs the script's last query anew, and gives the id of its file. */
    ObjectNode make(User user, String script, Format format, QueryScope scope) {
        String id = UUID.randomUUID().toString();
        ObjectNode answer = JsonAnswers.object().put("file", id);
        ArrayNode warnings = answer.putArray("warnings");
        Session session = engine.openSession(user);
        AtomicLong bytes = new AtomicLong();
        try {
            Path file = engine.spillFolder().resolve("download-" + id);
            try (ResultFile results = new ResultFile(file, format, false, warnings::add)) {
                Statement query = QueryBox.lastQuery(session, Script.parse(script), scope);
                LocalRows.print(
                        bounded((Result.Rows) session.execute(query, List.of(), scope.child()), user, bytes),
                        false,
                        results);
                scope.warnings().forEach(results::warn);
                results.commit();
            }
            waiting.put(id, new Waiting(user.name(), file, bytes.getAndSet(0)));
            return answer;
        } catch (IOException failure) {
            throw ErrorCode.SPILL_FAILED.causedBy(failure, "the file could not be written to limits.spill_dir");
        } finally {
            held.addAndGet(user.name(), -bytes.get());
            session.close();
        }
    }

    /** The file is mapped, so it takes no heap and outlasts its name. */
    Reply take(User user, String id) throws IOException {
        Waiting found = waiting.getIfPresent(id);
        if (found == null || !found.owner().equals(user.name())) {
            throw ErrorCode.INVALID_ARGUMENT.error("the server no longer has that file; download it again");
        }
        try (FileChannel file = FileChannel.open(found.file())) {
            if (file.size() > Integer.MAX_VALUE) {
                throw tooLarge();
            }
            return new Reply(
                    HttpStatus.OK_200,
                    "application/octet-stream",
                    file.map(FileChannel.MapMode.READ_ONLY, 0, file.size()));
        } finally {
            waiting.invalidate(id);
        }
    }

    @Override
    public void close() {
        waiting.invalidateAll();
    }

    private Result.Rows bounded(Result.Rows rows, User user, AtomicLong bytes) {
        long most = Math.min(MOST_BYTES, engine.spill().bytes());
        BatchStream counted = BatchStream.of(
                () -> {
                    Batch batch = rows.stream().next();
                    long size = batch == null ? 0 : batch.bytes();
                    bytes.addAndGet(size);
                    if (held.addAndGet(user.name(), size) > most) {
                        throw tooLarge();
                    }
                    return batch;
                },
                rows.stream()::close);
        return new Result.Rows(rows.columns(), counted, rows.zone(), false);
    }

    private static MullionException tooLarge() {
        return ErrorCode.LIMIT_EXCEEDED.error(
                "your downloads may have about 1 GB of rows together, and no more than limits.spill; use mullion run --output");
    }

    private void delete(Waiting gone) {
        held.addAndGet(gone.owner(), -gone.bytes());
        try {
            Files.deleteIfExists(gone.file());
        } catch (IOException failure) {
            LoggerFactory.getLogger(Downloads.class).warn("Could not remove {}", gone.file(), failure);
        }
    }
}
