package dev.mullion.server.client;

import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.ResultColumn;
import dev.mullion.engine.session.Session;
import dev.mullion.engine.session.Signature;
import dev.mullion.plan.type.Types;
import dev.mullion.server.avatica.ConnectionState;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One JDBC connection: its session and its statements. Thread-safe. */
public final class ClientConnection {
    private static final Pattern SHOW_WARNINGS = Pattern.compile("(?i)\\s*+SHOW\\s++WARNINGS\\s*+;?\\s*+");

    private final Session session;
    private final ConnectionState state;
    private final String owner;
    private final IntSupplier mostStatements;
    private final Runnable admission;
    private final AtomicInteger requests = new AtomicInteger();
    private final Map<Integer, ClientStatement> statements = new ConcurrentHashMap<>();
    private final AtomicInteger lastId = new AtomicInteger();
    private volatile long lastUsed = System.nanoTime();
    private volatile QueryScope lastScope = new QueryScope();
    private boolean closed; // guarded by this

    /**
     * Opens a connection.
     *
     * @param admission throws if the server takes no more work
     */
    public ClientConnection(Session session, IntSupplier mostStatements, Runnable admission) {
        this.session = session;
        this.state = new ConnectionState(session);
        this.owner = session.user().name();
        this.mostStatements = mostStatements;
        this.admission = admission;
    }

    public String owner() {
        return owner;
    }

    public ConnectionState state() {
        return state;
    }

    public Session session() {
        return session;
    }

    /** A request has begun; {@link #leave} must follow. */
    public void enter() {
        requests.incrementAndGet();
    }

    public void leave() {
        lastUsed = System.nanoTime();
        requests.decrementAndGet();
    }

    public boolean isIdleFor(Duration time) {
        return requests.get() == 0 && System.nanoTime() - lastUsed > time.toNanos();
    }

    public boolean isBusy() {
        return requests.get() > 0 || statements.values().stream().anyMatch(ClientStatement::hasRowsLeft);
    }

    public int nextId() {
        return lastId.incrementAndGet();
    }

    /** Registers the statement and gives its id. */
    public synchronized int add(ClientStatement statement) {
        if (closed) {
            throw new MullionException(ErrorCode.PROTOCOL, "the connection is closed");
        }
        if (statements.size() >= mostStatements.getAsInt()) {
            throw new MullionException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "the connection has " + statements.size()
                            + " open statements (limits.open_statements); close some");
        }
        int id = nextId();
        statements.put(id, statement);
        return id;
    }

    /** An ordinary error, never Avatica's "missing statement", after which the driver reruns or ends the result. */
    public ClientStatement statement(int id) {
        ClientStatement statement = statements.get(id);
        if (statement == null) {
            throw new MullionException(ErrorCode.PROTOCOL, "statement " + id + " is not open");
        }
        return statement;
    }

    public Signature prepare(String script) {
        if (SHOW_WARNINGS.matcher(script).matches()) {
            return new Signature(List.of(), warnings().columns());
        }
        return session.prepare(script, newScope());
    }

    Result execute(String script, List<Object> parameters, QueryScope scope) {
        if (SHOW_WARNINGS.matcher(script).matches()) {
            return warnings();
        }
        admission.run();
        lastScope = scope;
        return session.execute(script, parameters, scope);
    }

    /** A scope for work that is not a statement, whose warnings SHOW WARNINGS then gives. */
    public QueryScope newScope() {
        QueryScope scope = new QueryScope();
        lastScope = scope;
        return scope;
    }

    public void closeStatement(int id) {
        Optional.ofNullable(statements.remove(id)).ifPresent(ClientStatement::close);
    }

    public void close() {
        synchronized (this) {
            closed = true;
        }
        statements.keySet().forEach(this::closeStatement);
        lastScope.cancel();
    }

    private Result.Rows warnings() {
        List<List<@Nullable Object>> rows = lastScope.warnings().stream()
                .map(warning -> List.<@Nullable Object>of(warning))
                .toList();
        return new Result.Rows(
                List.of(new ResultColumn("warning", Types.TEXT)),
                BatchStream.of(List.of(Types.TEXT), rows),
                ZoneOffset.UTC,
                false);
    }
}
