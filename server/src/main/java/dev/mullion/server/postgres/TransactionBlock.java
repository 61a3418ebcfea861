package dev.mullion.server.postgres;

import com.google.common.base.Ascii;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.language.parse.ConnectionStatement;
import dev.mullion.engine.language.parse.Statement;
import dev.mullion.engine.session.Session;
import dev.mullion.engine.session.Settings;
import dev.mullion.server.postgres.wire.WireError;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What a transaction is here: its status, and the span of its settings and cursors. It is no snapshot, since each statement
 * reads the sources anew. Outside BEGIN, the statements up to the next ReadyForQuery make one.
 */
final class TransactionBlock {
    private static final int MOST_SAVEPOINTS = 100_000;

    private enum Status {
        IDLE('I'),
        OPEN('T'),
        FAILED('E');

        private final char letter;

        Status(char letter) {
            this.letter = letter;
        }
    }

    /** The transaction's start, which has no name, or a savepoint. */
    private record Mark(String name, Settings settings, Map<String, Settings> locals, long portals, int changes) {}

    private final Session session;
    private final Portals portals;
    private final Notices notices;
    private final List<Mark> marks = new ArrayList<>();
    private Status status = Status.IDLE;

    /** For each key of a SET LOCAL, the settings as they were before it. */
    private Map<String, Settings> locals = Map.of();

    private int changes;

    TransactionBlock(Session session, Portals portals, Notices notices) {
        this.session = session;
        this.portals = portals;
        this.notices = notices;
    }

    char letter() {
        return status.letter;
    }

    boolean isIdle() {
        return status == Status.IDLE;
    }

    /** Comes before anything is done with a statement. */
    void admit(Prepared statement) {
        boolean ends = statement
                .own()
                .filter(own -> own instanceof ConnectionStatement.End || own instanceof ConnectionStatement.RollbackTo)
                .isPresent();
        if (status == Status.FAILED && !ends && !statement.isEmpty()) {
            throw WireError.of(
                    "25P02", "current transaction is aborted, commands ignored until end of transaction block");
        }
        if (marks.isEmpty()) {
            mark("");
        }
    }

    /** Notes that something stored has been changed, which no ROLLBACK undoes. */
    void noteChange() {
        changes++;
    }

    void fail() {
        if (status == Status.IDLE) {
            end(false);
        } else {
            status = Status.FAILED;
        }
    }

    /** Comes before each ReadyForQuery. */
    void sync() {
        if (status == Status.IDLE) {
            end(true);
        }
    }

    void assign(ConnectionStatement.Assign assign) {
        String key = Ascii.toLowerCase(assign.assignment().key());
        Settings before = session.settings();
        session.change(settings -> session.assign(settings, assign.assignment()));
        Map<String, Settings> now = new HashMap<>(locals);
        if (assign.local()) {
            now.putIfAbsent(key, before);
        } else {
            now.keySet()
                    .removeIf(each ->
                            each.equals(key) || assign.assignment().key().equals(Statement.Assignment.ALL));
        }
        locals = Map.copyOf(now);
    }

    /** Gives the words that report its completion. */
    String run(ConnectionStatement.OfTransaction statement, String verb) {
        if (statement instanceof ConnectionStatement.Begin begin) {
            if (status != Status.IDLE) {
                notices.warn("25001", "there is already a transaction in progress");
            }
            status = Status.OPEN;
            disclaim(begin.snapshot());
            return verb.equals("START") ? "START TRANSACTION" : verb;
        }
        if (statement instanceof ConnectionStatement.SetModes modes) {
            disclaim(modes.snapshot());
            return verb;
        }
        if (statement instanceof ConnectionStatement.End end) {
            return finish(end);
        }
        if (status == Status.IDLE) {
            throw WireError.of("25P01", "savepoints can only be used in transaction blocks");
        }
        if (statement instanceof ConnectionStatement.Savepoint savepoint) {
            mark(savepoint.name());
        } else if (statement instanceof ConnectionStatement.Release release) {
            marks.subList(placeOf(release.name()), marks.size()).clear();
        } else {
            goBackTo(placeOf(((ConnectionStatement.RollbackTo) statement).name()));
            status = Status.OPEN;
        }
        return verb;
    }

    private String finish(ConnectionStatement.End end) {
        if (status == Status.IDLE) {
            notices.warn("25P01", "there is no transaction in progress");
        }
        boolean commits = end.commits() && status != Status.FAILED;
        boolean chains = end.chains() && status != Status.IDLE;
        end(commits);
        if (chains) {
            status = Status.OPEN;
            mark("");
        }
        return commits ? "COMMIT" : "ROLLBACK";
    }

    private void disclaim(boolean snapshot) {
        if (snapshot) {
            notices.note("a transaction is no snapshot: each of its statements reads the sources anew");
        }
    }

    private void end(boolean commits) {
        if (!commits && !marks.isEmpty()) {
            goBackTo(0);
        }
        locals.forEach((key, before) -> session.change(settings -> settings.withAsIn(before, key)));
        locals = Map.of();
        portals.closeUnheld();
        marks.clear();
        status = Status.IDLE;
    }

    private void mark(String name) {
        if (marks.size() > MOST_SAVEPOINTS) {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                    "a transaction may have " + MOST_SAVEPOINTS + " savepoints; release some");
        }
        marks.add(new Mark(name, session.settings(), locals, portals.opened(), changes));
    }

    private int placeOf(String savepoint) {
        for (int place = marks.size() - 1; place > 0; place--) {
            if (marks.get(place).name().equals(savepoint)) {
                return place;
            }
        }
        throw WireError.of("3B001", "savepoint \"" + savepoint + "\" does not exist");
    }

    private void goBackTo(int place) {
        Mark mark = marks.get(place);
        marks.subList(place + 1, marks.size()).clear();
        session.change(_settings -> mark.settings());
        locals = mark.locals();
        portals.closeSince(mark.portals());
        if (changes != mark.changes()) {
            notices.warn(
                    Notices.WARNING,
                    "what the transaction has created, changed or dropped stays so: each statement takes effect at once");
        }
        changes = mark.changes();
    }
}
