package dev.mullion.server.client;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.ResultColumn;
import dev.mullion.engine.session.Session;
import dev.mullion.engine.session.Signature;
import dev.mullion.engine.session.Tenants;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Types;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** One client's connection, whatever its protocol: its session and its statements. Thread-safe. */
public final class ClientConnection {
    /** Gives the warnings of the connection's last query, for a protocol that has no place for them. */
    public static final String SHOW_WARNINGS = "SHOW WARNINGS";

    private static final Pattern SHOWS_WARNINGS = Pattern.compile("(?i)\\s*+SHOW\\s++WARNINGS\\s*+;?\\s*+");

    private static final int STATEMENT_BYTES = 2 << 10;

    private final Clients clients;
    private final Session session;
    private final String owner;
    private final Runnable onClose;
    private final AtomicInteger requests = new AtomicInteger();
    private final Set<ClientStatement> statements = ConcurrentHashMap.newKeySet();
    private volatile long lastUsed = System.nanoTime();
    private volatile QueryScope lastScope = new QueryScope();
    private boolean closed; // guarded by this

    ClientConnection(Clients clients, Session session, Runnable onClose) {
        this.clients = clients;
        this.session = session;
        this.owner = session.user().name();
        this.onClose = onClose;
    }

    public String owner() {
        return owner;
    }

    public Session session() {
        return session;
    }

    /** A request has begun, so the connection is not idle; {@link #leave} must follow. */
    public void enter() {
        requests.incrementAndGet();
    }

    public void leave() {
        lastUsed = System.nanoTime();
        requests.decrementAndGet();
    }

    /** Opens a statement, for which the protocol keeps this text and these values. */
    public synchronized ClientStatement newStatement(String text, List<@Nullable Object> parameters) {
        if (closed) {
            throw ErrorCode.PROTOCOL.error("the connection is closed");
        }
        if (statements.size() >= clients.mostStatements()) {
            throw ErrorCode.LIMIT_EXCEEDED.error("the connection has " + statements.size()
                    + " open statements (limits.open_statements); close some");
        }
        ClientStatement statement = new ClientStatement(
                this, clients.workers(), session.tenant().hold(STATEMENT_BYTES + Tenants.keptBytes(text, parameters)));
        statements.add(statement);
        return statement;
    }

    public Signature prepare(String script) {
        return prepare(script, Map.of(), new QueryScope());
    }

    /** See {@link Session#prepare}. */
    public Signature prepare(String script, Map<Integer, RelDataType> declared, QueryScope scope) {
        if (SHOWS_WARNINGS.matcher(script).matches()) {
            return new Signature(List.of(), warnings().columns());
        }
        lastScope = scope;
        return session.prepare(script, declared, scope);
    }

    /** A scope for work that is not a statement, whose warnings SHOW WARNINGS then gives. */
    public QueryScope newScope() {
        QueryScope scope = new QueryScope();
        lastScope = scope;
        return scope;
    }

    /** Stops all that it runs. */
    public void close() {
        synchronized (this) {
            if (closed) {
                return;
            }
            closed = true;
        }
        clients.forget(this);
        onClose.run();
        statements.forEach(ClientStatement::close);
        lastScope.cancel();
        session.close();
    }

    Result execute(String script, List<@Nullable Object> parameters, QueryScope scope) {
        if (SHOWS_WARNINGS.matcher(script).matches()) {
            return warnings();
        }
        clients.requireServing();
        lastScope = scope;
        return session.execute(script, parameters, scope);
    }

    void forget(ClientStatement statement) {
        statements.remove(statement);
    }

    boolean isIdleFor(Duration time) {
        return requests.get() == 0 && System.nanoTime() - lastUsed > time.toNanos();
    }

    boolean isBusy() {
        return requests.get() > 0 || statements.stream().anyMatch(ClientStatement::hasRowsLeft);
    }

    private Result.Rows warnings() {
        return Result.Rows.of(
                List.of(new ResultColumn("warning", Types.TEXT)),
                Each.map(lastScope.warnings(), warning -> List.<@Nullable Object>of(warning)),
                ZoneOffset.UTC);
    }
}
