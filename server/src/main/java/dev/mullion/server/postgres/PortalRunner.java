package dev.mullion.server.postgres;

import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.language.parse.ConnectionStatement;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.ResultColumn;
import dev.mullion.engine.session.Signature;
import dev.mullion.server.client.ClientConnection;
import dev.mullion.server.postgres.wire.CopyFormat;
import dev.mullion.server.postgres.wire.ParameterReader;
import dev.mullion.server.postgres.wire.Replies;
import dev.mullion.server.postgres.wire.RowWriter;
import dev.mullion.server.postgres.wire.WireError;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.rel.type.RelDataType;

/**
 * Describes and runs portals, for the simple and the extended protocol alike.
 *
 * @param turn gives the scope that a CancelRequest cancels
 */
record PortalRunner(
        ClientSocket socket,
        ClientConnection client,
        PreparedStatements statements,
        Portals portals,
        TransactionBlock transaction,
        Notices notices,
        Supplier<QueryScope> turn) {
    private static final Set<String> UNCOUNTED = Set.of("SHOW", "EXPLAIN");

    /** Looks at the statement's tables, and runs nothing. */
    Signature prepare(Prepared statement) {
        if (statement.query().isEmpty()) {
            return new Signature(List.of(), List.of());
        }
        Map<Integer, RelDataType> declared = new HashMap<>();
        for (int place = 0; place < statement.declaredCount(); place++) {
            Optional<RelDataType> type = ParameterReader.typeOf(statement.declared(place));
            if (type.isPresent()) {
                declared.put(place, type.get());
            }
        }
        QueryScope scope = turn.get().child();
        Signature signature = socket.waitFor(() -> statement.withQuery(text -> client.prepare(text, declared, scope)));
        statement.setSignature(signature);
        return signature;
    }

    /** The columns of the rows that a statement with this signature sends as such, if it sends any. */
    Optional<List<ResultColumn>> columns(Prepared statement, Signature signature) {
        if (statement.own().orElse(null) instanceof ConnectionStatement.Fetch fetch && !fetch.moves()) {
            return Optional.of(cursorOf(portals.get(fetch.name())).columns());
        }
        return Optional.of(signature.columns())
                .filter(columns -> statement.own().isEmpty() && !columns.isEmpty());
    }

    /** Sends a RowDescription, and tells whether there was one to send. */
    boolean describe(Portal portal, boolean mayRun) {
        Prepared statement = portal.statement();
        Optional<List<ResultColumn>> columns = statement.own().isPresent() || statement.isEmpty()
                ? columns(statement, new Signature(List.of(), List.of()))
                : mayRun || statement.isLoneQuery()
                        ? portal.start(socket, turn.get()).map(Cursor::columns)
                        : columns(statement, prepare(statement));
        columns.ifPresent(found -> {
            replies().columns(found, formatsOf(portal).binaryAmong(found));
            statement.tell(found);
        });
        return columns.isPresent();
    }

    /** Runs it until it has sent at most so many rows. */
    void execute(Portal portal, long most) {
        Prepared statement = portal.statement();
        ConnectionStatement own = statement.own().orElse(null);
        if (statement.isEmpty()) {
            replies().send(Replies.Bare.EMPTY_QUERY);
        } else if (own == null) {
            query(portal, most);
        } else if (own instanceof ConnectionStatement.Fetch fetch) {
            fetch(portal, fetch, most);
        } else if (!portal.begin()) {
            throw WireError.of("55000", "the portal has already been run");
        } else {
            replies().complete(run(own, portal));
        }
    }

    private void query(Portal portal, long most) {
        Prepared statement = portal.statement();
        Optional<Cursor> cursor = portal.start(socket, turn.get());
        if (statement.changes()) {
            transaction.noteChange();
        }
        if (cursor.isEmpty()) {
            notices.warn(portal.newWarnings());
            replies()
                    .complete(
                            switch (statement.tag()) {
                                case "INSERT" -> "INSERT 0 " + portal.rowsSent();
                                case "CREATE TABLE" -> "SELECT " + portal.rowsSent();
                                default -> statement.tag();
                            });
            return;
        }
        statement.requireAsTold(cursor.get().columns());
        long sent = send(portal, most, dataRows(cursor.get(), portal));
        if (sent == most) {
            replies().send(Replies.Bare.SUSPENDED);
        } else {
            replies().complete(UNCOUNTED.contains(statement.tag()) ? statement.tag() : "SELECT " + sent);
        }
    }

    private void fetch(Portal portal, ConnectionStatement.Fetch fetch, long most) {
        Portal source = portals.get(fetch.name());
        Cursor cursor = cursorOf(source);
        portal.statement().requireAsTold(cursor.columns());
        long left = fetch.rows() - portal.rowsSent();
        long sent = send(
                source,
                Math.min(left, most),
                fetch.moves() ? (_batch, _row, _out) -> {} : dataRows(cursor, formatsOf(portal)));
        portal.count(sent);
        if (sent == most && sent < left) {
            replies().send(Replies.Bare.SUSPENDED);
        } else {
            replies().complete(portal.statement().tag() + " " + portal.rowsSent());
        }
    }

    /** Gives the words that report its completion. */
    private String run(ConnectionStatement own, Portal portal) {
        String verb = portal.statement().tag();
        if (own instanceof ConnectionStatement.OfTransaction statement) {
            return transaction.run(statement, verb);
        }
        if (own instanceof ConnectionStatement.Assign assign) {
            transaction.assign(assign);
            return verb;
        }
        if (own instanceof ConnectionStatement.CopyOut copy) {
            return "COPY " + copy(portal, new CopyFormat(copy.options()));
        }
        if (own instanceof ConnectionStatement.Declare declare) {
            declare(portal, declare);
            return "DECLARE CURSOR";
        }
        if (own instanceof ConnectionStatement.Close close) {
            close.name().ifPresentOrElse(name -> portals.close(portals.get(name)), () -> portals.closeSince(0));
            return close.name().isPresent() ? "CLOSE CURSOR" : "CLOSE CURSOR ALL";
        }
        if (own instanceof ConnectionStatement.Deallocate deallocate) {
            deallocate.name().ifPresent(statements::get);
            deallocate.name().ifPresentOrElse(statements::close, statements::closeAll);
            return deallocate.name().isPresent() ? verb : "DEALLOCATE ALL";
        }
        return own instanceof ConnectionStatement.Vacuous vacuous ? vacuous.words() : discardAll();
    }

    private long copy(Portal portal, CopyFormat format) {
        Portal query = queryOf(portal, List.of());
        try {
            Cursor cursor = cursorOf(query);
            long sent = send(
                    query,
                    Long.MAX_VALUE,
                    format.begin(cursor.columns(), cursor.zone(), replies().out()));
            format.end(replies().out());
            return sent;
        } finally {
            query.close();
        }
    }

    private void declare(Portal portal, ConnectionStatement.Declare declare) {
        if (transaction.isIdle() && !declare.holds()) {
            throw WireError.of("25P01", "DECLARE CURSOR can only be used in transaction blocks, or WITH HOLD");
        }
        Portal query = queryOf(portal, declare.binary() ? List.of(1) : List.of());
        portals.add(declare.name(), query, declare.holds());
        cursorOf(query);
    }

    /** A portal for the query inside a DECLARE or a COPY. */
    private Portal queryOf(Portal outer, List<Integer> formats) {
        Prepared inner = outer.statement().inner();
        if (inner.changes()) {
            throw WireError.of("42P11", outer.statement().tag() + " takes only a query");
        }
        return new Portal(inner, outer.parameters(), formats, client.newStatement(inner.sent(), outer.parameters()));
    }

    private String discardAll() {
        if (!transaction.isIdle()) {
            throw WireError.of("25001", "DISCARD ALL cannot run inside a transaction block");
        }
        transaction.sync();
        portals.closeSince(0);
        statements.closeAll();
        client.session().reset();
        return "DISCARD ALL";
    }

    /** A cursor that has failed is closed, or reading on would skip what it lost. */
    private long send(Portal source, long most, RowWriter writer) {
        try {
            return cursorOf(source).send(most, writer, socket, turn.get());
        } catch (MullionException failure) {
            portals.close(source);
            throw source.statement().placed(failure);
        } finally {
            notices.warn(source.newWarnings());
        }
    }

    private Cursor cursorOf(Portal portal) {
        return Optional.of(portal)
                .filter(_portal -> portal.statement().own().isEmpty()
                        && !portal.statement().isEmpty())
                .flatMap(_portal -> portal.start(socket, turn.get()))
                .orElseThrow(() -> WireError.of("42P11", "the statement gives no rows"));
    }

    /** A FETCH that names no formats has those of its cursor. */
    private Portal formatsOf(Portal portal) {
        return portal.statement().own().orElse(null) instanceof ConnectionStatement.Fetch fetch && !portal.hasFormats()
                ? portals.get(fetch.name())
                : portal;
    }

    private static RowWriter dataRows(Cursor cursor, Portal formats) {
        return RowWriter.counted(
                out -> out.begin('D'), cursor.columns(), formats.binaryAmong(cursor.columns()), cursor.zone());
    }

    private Replies replies() {
        return socket.replies();
    }
}
