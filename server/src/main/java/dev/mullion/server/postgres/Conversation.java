package dev.mullion.server.postgres;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.language.parse.Script;
import dev.mullion.engine.language.parse.Statement;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.PostgreSqlSettings;
import dev.mullion.engine.session.ResultColumn;
import dev.mullion.engine.session.Settings;
import dev.mullion.engine.session.Signature;
import dev.mullion.engine.value.PostgreSqlType;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Types;
import dev.mullion.server.client.ClientConnection;
import dev.mullion.server.postgres.wire.Message;
import dev.mullion.server.postgres.wire.ParameterReader;
import dev.mullion.server.postgres.wire.Replies;
import dev.mullion.server.postgres.wire.WireError;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** A connection that has logged in: answers each of its messages. One thread at a time does that; any may cancel. */
final class Conversation {
    private static final SecureRandom RANDOM = new SecureRandom();

    /** The settings whose every change a client is told of. */
    private static final List<String> REPORTED = List.of(
            "application_name",
            "client_encoding",
            "DateStyle",
            "default_transaction_read_only",
            "in_hot_standby",
            "integer_datetimes",
            "IntervalStyle",
            "is_superuser",
            "server_encoding",
            "server_version",
            "session_authorization",
            "standard_conforming_strings",
            PostgreSqlSettings.TIME_ZONE);

    private final int secret = RANDOM.nextInt();
    private final ClientSocket socket;
    private final ClientConnection client;
    private final Replies replies;
    private final Portals portals = new Portals();
    private final PreparedStatements statements;
    private final TransactionBlock transaction;
    private final PortalRunner runner;
    private final Map<String, String> reported = new HashMap<>();
    private @Nullable Settings reportedFor;

    /** From a ReadyForQuery's first message to the next ReadyForQuery. A cancel between two turns stops nothing. */
    private volatile QueryScope turn = new QueryScope();

    private boolean inTurn;

    /** After a failure in the extended protocol, all is passed over until Sync. */
    private boolean skipping;

    /** The text in which a failure's position counts. */
    private String subject = "";

    Conversation(ClientSocket socket, ClientConnection client) {
        this.socket = socket;
        this.client = client;
        this.replies = socket.replies();
        Notices notices = new Notices(replies, client.session());
        this.statements = new PreparedStatements(client);
        this.transaction = new TransactionBlock(client.session(), portals, notices);
        this.runner = new PortalRunner(socket, client, statements, portals, transaction, notices, () -> turn);
    }

    ClientConnection client() {
        return client;
    }

    void greet(int processId) {
        replies.key(processId, secret);
        ready();
    }

    void cancel(int shownSecret) {
        if (shownSecret == secret) {
            turn.cancel(ErrorCode.CANCELLED.error("canceling statement due to user request"));
        }
    }

    void take(Message message) {
        if (!inTurn) {
            turn = new QueryScope();
            inTurn = true;
        }
        boolean simple = !skipping && (message.type() == 'Q' || message.type() == 'F');
        client.enter();
        try {
            if (!skipping || message.type() == 'S' || message.type() == 'X') {
                dispatch(message);
            }
        } catch (ClientSocket.Lost lost) {
            throw lost;
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError failure) {
            if (failure instanceof WireError error && error.isFatal()) {
                throw error;
            }
            replies.error(failure, false, position -> Places.character(position, subject));
            transaction.fail();
            skipping = !simple;
            socket.flush();
        } finally {
            client.leave();
        }
        if (simple || message.type() == 'S') {
            ready();
        }
        socket.flushIfFull();
    }

    private void dispatch(Message message) {
        switch (message.type()) {
            case 'Q' -> query(message);
            case 'P' -> parse(message);
            case 'B' -> bind(message);
            case 'D' -> describe(message);
            case 'E' -> execute(message);
            case 'C' -> close(message);
            case 'S' -> message.end();
            case 'H' -> socket.flush();
            case 'X' -> socket.close();
            case 'F' -> throw ErrorCode.UNSUPPORTED.error("a function can be called only in a query");
            case 'd', 'c', 'f' -> {
                // A client may send a COPY's data before it hears that the COPY was refused.
            }
            default -> throw WireError.violation("no message has the type " + (int) message.type());
        }
    }

    private void query(Message message) {
        String sent = message.text();
        message.end();
        subject = sent;
        statements.close("");
        List<Script.Excerpt> parts = Script.split(sent);
        if (parts.isEmpty()) {
            replies.send(Replies.Bare.EMPTY_QUERY);
        }
        for (Script.Excerpt part : parts) {
            turn.check();
            Prepared statement = admitted(new Prepared(sent, List.of(part), List.of()));
            Portal portal =
                    new Portal(statement, List.of(), List.of(), client.newStatement(statement.sent(), List.of()));
            portals.add("", portal, false);
            runner.describe(portal, true);
            runner.execute(portal, Long.MAX_VALUE);
            portals.close("");
        }
    }

    private void parse(Message message) {
        String name = message.text();
        String sent = message.text();
        List<Integer> declared = message.list(message::number);
        message.end();
        subject = sent;
        if (name.isEmpty()) {
            statements.close(name);
        }
        Prepared statement = admitted(new Prepared(sent, Script.split(sent), declared));
        // Values may settle what a type cannot, so a statement with parameters is bound only when it must be.
        if (!name.isEmpty() && statement.query().isPresent()) {
            List<Statement> parsed = statement.withQuery(Script::parse);
            if (parsed.stream().allMatch(each -> each instanceof Statement.Query query && query.parameters() == 0)) {
                runner.prepare(statement);
            }
        }
        statements.add(name, statement);
        replies.send(Replies.Bare.PARSED);
    }

    private void bind(Message message) {
        String name = message.text();
        String statementName = message.text();
        List<Integer> formats = message.list(message::count);
        List<Optional<ByteBuffer>> values = message.list(message::value);
        List<Integer> resultFormats = message.list(message::count);
        message.end();
        Prepared statement = admitted(statements.get(statementName));
        Portal.requireFormats(formats, values.size(), "parameters");
        ParameterReader reader = new ParameterReader(client.session().settings().timeZone());
        List<@Nullable Object> parameters = Each.<@Nullable Object>index(values.size(), place -> {
            boolean binary = Portal.isBinary(formats, place);
            // Text of no declared type is read as a literal is, by its place in the query.
            return values.get(place)
                    .map(bytes -> reader.read(
                            place + 1, binary ? oidOf(statement, place) : statement.declared(place), binary, bytes))
                    .orElse(null);
        });
        portals.add(
                name,
                new Portal(statement, parameters, resultFormats, client.newStatement(statement.sent(), parameters)),
                false);
        replies.send(Replies.Bare.BOUND);
    }

    private int oidOf(Prepared statement, int place) {
        if (PostgreSqlType.withOid(statement.declared(place)).isPresent()) {
            return statement.declared(place);
        }
        List<RelDataType> inferred =
                statement.signature().orElseGet(() -> runner.prepare(statement)).parameters();
        return PostgreSqlType.oidOf(place < inferred.size() ? inferred.get(place) : Types.TEXT);
    }

    private void describe(Message message) {
        boolean ofStatement = isAboutStatement(message);
        String name = message.text();
        message.end();
        if (!(ofStatement ? describe(admitted(statements.get(name))) : runner.describe(portal(name), false))) {
            replies.send(Replies.Bare.NO_DATA);
        }
    }

    private boolean describe(Prepared statement) {
        Signature signature = runner.prepare(statement);
        Optional<List<ResultColumn>> columns = runner.columns(statement, signature);
        replies.parameters(Each.index(
                Math.max(signature.parameters().size(), statement.declaredCount()), place -> oidOf(statement, place)));
        columns.ifPresent(found -> {
            replies.columns(found, _column -> false);
            statement.tell(found);
        });
        return columns.isPresent();
    }

    private void execute(Message message) {
        String name = message.text();
        int most = message.number();
        message.end();
        turn.check();
        runner.execute(portal(name), most > 0 ? most : Long.MAX_VALUE);
    }

    private void close(Message message) {
        boolean ofStatement = isAboutStatement(message);
        String name = message.text();
        message.end();
        if (ofStatement) {
            statements.close(name);
        } else {
            portals.close(name);
        }
        replies.send(Replies.Bare.CLOSED);
    }

    private static boolean isAboutStatement(Message message) {
        char letter = message.letter();
        if (letter != 'S' && letter != 'P') {
            throw WireError.violation("a message is about neither a statement nor a portal");
        }
        return letter == 'S';
    }

    private Portal portal(String name) {
        Portal portal = portals.get(name);
        admitted(portal.statement());
        return portal;
    }

    private Prepared admitted(Prepared statement) {
        subject = statement.sent();
        transaction.admit(statement);
        return statement;
    }

    private void ready() {
        transaction.sync();
        Settings settings = client.session().settings();
        if (!settings.equals(reportedFor)) {
            Map<String, String> shown = settings.shown(client.session().user());
            for (String name : REPORTED) {
                String value = Objects.requireNonNull(shown.get(name));
                if (!value.equals(reported.put(name, value))) {
                    replies.setting(name, value);
                }
            }
            reportedFor = settings;
        }
        skipping = false;
        inTurn = false;
        subject = "";
        replies.ready(transaction.letter());
        socket.flush();
    }
}
