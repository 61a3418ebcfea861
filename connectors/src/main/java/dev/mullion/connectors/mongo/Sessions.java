package dev.mullion.connectors.mongo;

import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoDatabase;
import dev.mullion.engine.scope.Daemons;
import dev.mullion.engine.scope.QueryScope;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Ends the server's work on a call that nobody waits for any more. */
final class Sessions {
    static final ExecutorService THREADS = Daemons.pool("mongodb");

    private static final int KILL_ATTEMPTS = 20;
    private static final long KILL_PAUSE_MILLIS = 250;

    private Sessions() {}

    /** Asks in a session of its own. A cancel ends the wait at once, and the session soon after. */
    static <T> T askStoppably(Deployment deployment, QueryScope scope, Function<ClientSession, T> request) {
        ClientSession session = deployment.ask(scope, () -> deployment.client().startSession());
        CompletableFuture<T> call =
                CompletableFuture.supplyAsync(() -> deployment.ask(scope, () -> request.apply(session)), THREADS);
        try {
            return scope.await(call);
        } finally {
            THREADS.execute(() -> {
                awaitKilled(call, deployment, () -> session);
                quietly(session::close);
            });
        }
    }

    /** A kill can overtake the command that it is meant for, so it is repeated while the call lasts. */
    static void awaitKilled(
            CompletableFuture<?> call, Deployment deployment, Supplier<@Nullable ClientSession> session) {
        for (int attempt = 0; attempt < KILL_ATTEMPTS && !call.isDone(); attempt++) {
            quietly(() -> Optional.ofNullable(session.get()).ifPresent(own -> kill(deployment, own)));
            call.handle((_result, _failure) -> true)
                    .completeOnTimeout(false, KILL_PAUSE_MILLIS, TimeUnit.MILLISECONDS)
                    .join();
        }
        call.handle((_result, _failure) -> true).join();
    }

    static void quietly(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException failure) {
            LoggerFactory.getLogger(Sessions.class).debug("Could not end a MongoDB call", failure);
        }
    }

    /** Any user may kill a session of their own. The command goes where the reads go. */
    private static void kill(Deployment deployment, ClientSession session) {
        MongoDatabase admin = deployment.client().getDatabase("admin");
        BsonArray sessions = new BsonArray(List.of(session.getServerSession().getIdentifier()));
        session.getServerSession().markDirty();
        admin.runCommand(new BsonDocument("killSessions", sessions), admin.getReadPreference());
    }
}
