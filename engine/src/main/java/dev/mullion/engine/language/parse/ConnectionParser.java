package dev.mullion.engine.language.parse;

import com.google.common.base.Ascii;
import com.google.common.primitives.Longs;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.error.Position;
import dev.mullion.engine.value.Name;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Parses a {@link ConnectionStatement}. */
record ConnectionParser(LexemeCursor in) {
    /** The first words that no other statement has. */
    static final Set<String> FIRST_WORDS = Tokens.words(
            "BEGIN START COMMIT END ROLLBACK ABORT SAVEPOINT RELEASE DECLARE FETCH MOVE CLOSE DEALLOCATE DISCARD UNLISTEN");

    private static final Set<String> SHARED_WORDS = Tokens.words("SET RESET COPY");
    private static final Set<String> BACKWARD = Tokens.words("PRIOR FIRST LAST ABSOLUTE RELATIVE BACKWARD -");

    static Optional<ConnectionStatement> parse(String text) {
        String first = new Lexer(text).next().key();
        if (!FIRST_WORDS.contains(first) && !SHARED_WORDS.contains(first)) {
            return Optional.empty();
        }
        LexemeCursor in = LexemeCursor.of(text, new Lexer(text).statement());
        if (in.peek(1).is(":=")) {
            return Optional.empty();
        }
        ConnectionStatement statement = new ConnectionParser(in).statement();
        in.expectEnd("the end of the statement");
        return Optional.of(statement);
    }

    private ConnectionStatement statement() {
        if (in.at("SET") || in.at("RESET")) {
            return assignment();
        }
        Lexeme verb = in.next();
        return switch (verb.key()) {
            case "BEGIN", "START" -> {
                passNoise();
                yield new ConnectionStatement.Begin(modes());
            }
            case "COMMIT", "END" -> end(true);
            case "ROLLBACK", "ABORT" -> end(false);
            case "SAVEPOINT" -> new ConnectionStatement.Savepoint(name());
            case "RELEASE" -> new ConnectionStatement.Release(nameAfter("SAVEPOINT"));
            case "DECLARE" -> declaration();
            case "FETCH", "MOVE" -> fetch(verb.is("MOVE"));
            case "CLOSE" -> new ConnectionStatement.Close(in.accept("ALL") ? Optional.empty() : Optional.of(name()));
            case "DEALLOCATE" ->
                new ConnectionStatement.Deallocate(
                        in.accept("ALL") || in.accept("PREPARE", "ALL")
                                ? Optional.empty()
                                : Optional.of(nameAfter("PREPARE")));
            case "DISCARD" -> discard();
            case "UNLISTEN" -> {
                in.next();
                yield new ConnectionStatement.Vacuous("UNLISTEN");
            }
            default -> copy(verb);
        };
    }

    private ConnectionStatement assignment() {
        if (Stream.of("SET SESSION AUTHORIZATION DEFAULT", "RESET SESSION AUTHORIZATION", "RESET ROLE", "SET ROLE NONE")
                .anyMatch(words -> in.accept(words.split(" ", -1)))) {
            return new ConnectionStatement.Vacuous("SET");
        }
        if (in.accept("SET", "TRANSACTION") || in.accept("SET", "SESSION", "CHARACTERISTICS", "AS", "TRANSACTION")) {
            return new ConnectionStatement.SetModes(modes());
        }
        String text = in.text();
        Position position = in.peek().position();
        boolean local = in.accept("SET", "LOCAL");
        return new ConnectionStatement.Assign(
                local ? Assignments.rest(in, text, position) : Assignments.parse(in), local);
    }

    /** Passes a transaction's modes, and tells whether they ask for a snapshot. */
    private boolean modes() {
        boolean snapshot = false;
        while (!in.atEnd()) {
            if (in.accept("ISOLATION", "LEVEL", "SERIALIZABLE")
                    || in.accept("ISOLATION", "LEVEL", "REPEATABLE", "READ")) {
                snapshot = true;
            } else if (Stream.of(
                            ",",
                            "ISOLATION LEVEL READ COMMITTED",
                            "ISOLATION LEVEL READ UNCOMMITTED",
                            "READ ONLY",
                            "READ WRITE",
                            "DEFERRABLE",
                            "NOT DEFERRABLE")
                    .noneMatch(words -> in.accept(words.split(" ", -1)))) {
                throw in.peek().insteadOf("ISOLATION LEVEL and a level, READ ONLY or READ WRITE");
            }
        }
        return snapshot;
    }

    private ConnectionStatement end(boolean commits) {
        passNoise();
        if (!commits && in.accept("TO")) {
            return new ConnectionStatement.RollbackTo(nameAfter("SAVEPOINT"));
        }
        return new ConnectionStatement.End(commits, !in.accept("AND", "NO", "CHAIN") && in.accept("AND", "CHAIN"));
    }

    private ConnectionStatement declaration() {
        String name = name();
        boolean binary = false;
        while (!in.accept("CURSOR")) {
            if (in.at("SCROLL")) {
                throw onlyForward();
            }
            if (in.accept("BINARY")) {
                binary = true;
            } else if (!in.accept("NO", "SCROLL") && !in.accept("INSENSITIVE") && !in.accept("ASENSITIVE")) {
                throw in.peek().insteadOf("CURSOR");
            }
        }
        boolean holds = !in.accept("WITHOUT", "HOLD") && in.accept("WITH", "HOLD");
        in.expect("FOR", "FOR and a query");
        return new ConnectionStatement.Declare(name, binary, holds, query(in.until()));
    }

    private ConnectionStatement fetch(boolean moves) {
        long rows = 1;
        if (!in.accept("NEXT")) {
            in.accept("FORWARD");
            if (in.atOneOf(BACKWARD)
                    || (in.peek().isWholeNumber() && in.peek().text().matches("0+"))) {
                throw onlyForward();
            }
            if (in.accept("ALL")) {
                rows = Long.MAX_VALUE;
            } else if (in.peek().isWholeNumber()) {
                rows = Objects.requireNonNullElse(Longs.tryParse(in.next().text()), Long.MAX_VALUE);
            }
        }
        return new ConnectionStatement.Fetch(nameAfter(in.at("IN") ? "IN" : "FROM"), rows, moves);
    }

    private ConnectionStatement discard() {
        if (in.accept("ALL")) {
            return new ConnectionStatement.DiscardAll();
        }
        if (!in.atOneOf(Tokens.words("PLANS SEQUENCES TEMP TEMPORARY"))) {
            throw in.peek().insteadOf("ALL, PLANS, SEQUENCES or TEMP");
        }
        return new ConnectionStatement.Vacuous("DISCARD " + in.next().key());
    }

    private ConnectionStatement copy(Lexeme verb) {
        Script.Excerpt query = in.at("(") ? query(in.enter()) : wholeTable();
        if (in.at("FROM")) {
            throw verb.error(ErrorCode.READ_ONLY, "Mullion only reads, so it does not run COPY FROM");
        }
        if (!in.accept("TO", "STDOUT")) {
            throw in.peek()
                    .error(ErrorCode.UNSUPPORTED, "COPY writes only TO STDOUT; psql's \\copy saves that in a file");
        }
        in.accept("WITH");
        Map<String, String> options = new HashMap<>();
        if (in.at("(")) {
            for (LexemeCursor list = in.enter(); !list.atEnd(); list.accept(",")) {
                String option = list.next().text().toLowerCase(Locale.ROOT);
                options.put(
                        option,
                        list.at("(")
                                ? names(list.enter())
                                : list.atEnd() || list.at(",")
                                        ? "true"
                                        : list.next().text());
            }
        }
        while (!in.atEnd()) {
            bareOption(options);
        }
        return new ConnectionStatement.CopyOut(query, options);
    }

    /** The older spelling, as in {@code CSV HEADER DELIMITER AS ';'}. */
    private void bareOption(Map<String, String> options) {
        if (in.at("CSV") || in.at("BINARY")) {
            options.put("format", in.next().text());
        } else if (in.accept("HEADER")) {
            options.put("header", "true");
        } else if (in.accept("FORCE", "QUOTE")) {
            options.put("force_quote", in.accept("*") ? "*" : names(in));
        } else {
            String option = in.next().text().toLowerCase(Locale.ROOT);
            in.accept("AS");
            options.put(option, in.quoted("a value"));
        }
    }

    private Script.Excerpt wholeTable() {
        Lexeme first = in.peek();
        CommandNames.path(in, "a table, or a query in parentheses");
        String table = in.textSince(first);
        String select = "SELECT " + (in.at("(") ? in.enter().text() : "*") + " FROM ";
        return new Script.Excerpt(select + table, first.start() - select.length());
    }

    private static Script.Excerpt query(LexemeCursor rest) {
        if (rest.atEnd()) {
            throw rest.peek().insteadOf("a query");
        }
        return new Script.Excerpt(rest.text(), rest.peek().start());
    }

    private static String names(LexemeCursor list) {
        return String.join(
                "\n",
                CommandNames.several(list, "a column").stream()
                        .map(ConnectionParser::folded)
                        .toList());
    }

    private void passNoise() {
        if (!in.accept("WORK")) {
            in.accept("TRANSACTION");
        }
    }

    private String nameAfter(String optionalWord) {
        in.accept(optionalWord);
        return name();
    }

    private String name() {
        return folded(CommandNames.one(in, "a name"));
    }

    private static String folded(Name name) {
        return name.quoted() ? name.text() : Ascii.toLowerCase(name.text());
    }

    private MullionException onlyForward() {
        return in.peek().error(ErrorCode.UNSUPPORTED, "a cursor can only move forward");
    }
}
