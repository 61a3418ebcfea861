package dev.mullion.server.client;

import dev.mullion.engine.access.User;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.scope.Daemons;
import dev.mullion.engine.scope.Tenant;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Session;
import dev.mullion.server.config.ServerConfig;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The open connections of every protocol, and the limits on them. A client that vanishes may send nothing, so idle ones expire. */
public final class Clients implements AutoCloseable {
    private static final long EXPIRY_CHECK_MILLIS = 250;
    private static final int IDLE_THREAD_SECONDS = 10;
    private static final Duration DRAIN_CHECK = Duration.ofMillis(50);

    /** Time for a client that has its last row to close its statement and its connection. */
    private static final Duration FAREWELL = Duration.ofMillis(500);

    private final Engine engine;
    private final Supplier<ServerConfig> config;
    private final Set<ClientConnection> open = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(Daemons.named("expiry"));
    private final ExecutorService workers = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            IDLE_THREAD_SECONDS,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            Daemons.named("result"));
    private volatile boolean draining;

    public Clients(Engine engine, Supplier<ServerConfig> config) {
        this.engine = engine;
        this.config = config;
        ScheduledFuture<?> unused = timer.scheduleWithFixedDelay(
                () -> closeIf(connection -> connection.isIdleFor(config.get().idleTimeout())),
                EXPIRY_CHECK_MILLIS,
                EXPIRY_CHECK_MILLIS,
                TimeUnit.MILLISECONDS);
    }

    /**
     * Opens a connection for a user who has logged in.
     *
     * @param setUp gives the session its first settings
     * @param onClose called once, whoever closes it
     */
    public synchronized ClientConnection open(User user, Consumer<Session> setUp, Runnable onClose) {
        requireServing();
        int most = config.get().connections();
        if (open.size() >= most / 2) {
            requireRoom(engine.tenant(user), most);
        }
        Session session = engine.openSession(user);
        setUp.accept(session);
        ClientConnection connection = new ClientConnection(this, session, onClose);
        open.add(connection);
        return connection;
    }

    /** Where there are several users, none but an admin has more than half, and an admin's first always fits. */
    private void requireRoom(Tenant tenant, int most) {
        long own =
                open.stream().filter(each -> each.owner().equals(tenant.name())).count();
        if (open.size() >= most && !(tenant.admin() && own == 0)) {
            throw ErrorCode.BUSY.error("busy: the server has " + most + " connections (limits.connections)");
        }
        if (!tenant.admin() && tenant.others() > 0 && own >= (most + 1) / 2) {
            throw ErrorCode.BUSY.error(
                    "busy: " + tenant.name() + " has " + own + " connections, which is half of limits.connections");
        }
    }

    /** Threads for work on a client's behalf. */
    public Executor workers() {
        return workers;
    }

    /** Closes a connection for a thread that must not wait until its queries have been told to stop. */
    public void closeSoon(ClientConnection connection) {
        if (open.contains(connection)) {
            workers.execute(connection::close);
        }
    }

    /** Ends the queries and the connections of the users whose names pass the test, since their logins have changed. */
    public void endLogins(Predicate<String> users) {
        engine.queries()
                .cancel(
                        query -> users.test(query.user()),
                        ErrorCode.CANCELLED.error("the query was stopped, since its user's login has changed"));
        closeIf(connection -> users.test(connection.owner()));
    }

    /** From now on, refuses new connections and statements. */
    public void refuseNewWork() {
        draining = true;
    }

    public boolean isDraining() {
        return draining;
    }

    /** Refuses work that is about to start, once the server is stopping. */
    public void requireServing() {
        if (draining) {
            throw ErrorCode.BUSY.error("the server is stopping, and takes no new work");
        }
    }

    /** Waits until the clients have their rows, or for the config's drain_timeout, and then stops what still runs. */
    public void drain() throws InterruptedException {
        long deadline = System.nanoTime() + config.get().drainTimeout().toNanos();
        boolean waited = false;
        while (isBusy() && deadline - System.nanoTime() > 0) {
            waited = true;
            Thread.sleep(DRAIN_CHECK.toMillis());
        }
        engine.queries()
                .cancel(query -> true, ErrorCode.CANCELLED.error("the server is stopping (server.drain_timeout)"));
        if (waited) {
            Thread.sleep(FAREWELL.toMillis());
        }
    }

    @Override
    public void close() {
        timer.shutdownNow();
        closeIf(connection -> true);
        workers.shutdown();
    }

    int mostStatements() {
        return config.get().openStatements();
    }

    void forget(ClientConnection connection) {
        open.remove(connection);
    }

    private boolean isBusy() {
        return open.stream().anyMatch(ClientConnection::isBusy)
                || !engine.queries().running().isEmpty();
    }

    private void closeIf(Predicate<ClientConnection> chosen) {
        open.stream().filter(chosen).forEach(ClientConnection::close);
    }
}
