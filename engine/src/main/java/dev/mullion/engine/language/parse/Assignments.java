package dev.mullion.engine.language.parse;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.Position;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Parses SET and RESET. */
final class Assignments {
    /** A source or a schema may have the name {@code default}. */
    private static final Set<String> TAKING_NAMES = Tokens.words("catalog schema");

    private Assignments() {}

    static Statement.Assignment parse(LexemeCursor in) {
        String text = in.text();
        Lexeme verb = in.next();
        if (verb.is("RESET")) {
            String key = in.accept("ALL") ? Statement.Assignment.ALL : name(in);
            in.expectEnd("the end of the statement");
            return new Statement.Assignment(text, verb.position(), key, Optional.empty());
        }
        if (in.at("SESSION")
                && in.peek(1).type() == Lexeme.Type.WORD
                && !in.peek(1).is("TO")) {
            in.next();
        }
        return rest(in, text, verb.position());
    }

    /** What follows SET, and its word SESSION or LOCAL. */
    static Statement.Assignment rest(LexemeCursor in, String text, Position position) {
        if (in.at("ROLE") || in.at("AUTHORIZATION")) {
            throw in.peek().error(ErrorCode.UNSUPPORTED, "a connection keeps its user; log in as the other one");
        }
        String key = key(in);
        Lexeme first = in.peek();
        if (in.atEnd() || in.parametersLeft() > 0) {
            throw first.insteadOf("a value for " + key);
        }
        do {
            passValue(in);
        } while (in.accept(",") && !in.atEnd());
        in.expectEnd("the end of the statement");
        boolean single = in.previous().equals(first);
        boolean resets = single
                && !TAKING_NAMES.contains(key.toLowerCase(Locale.ROOT))
                && (first.is("DEFAULT") || (first.is("LOCAL") && key.equals("TimeZone")));
        return new Statement.Assignment(
                text,
                position,
                key,
                resets ? Optional.empty() : Optional.of(single ? first.text() : in.textSince(first)));
    }

    /** The name of a setting, as SHOW and RESET have it too. */
    static String name(LexemeCursor in) {
        if (in.accept("TIME", "ZONE")) {
            return "TimeZone";
        }
        if (in.accept("TRANSACTION", "ISOLATION", "LEVEL")) {
            return "transaction_isolation";
        }
        if (in.accept("SESSION", "AUTHORIZATION")) {
            return "session_authorization";
        }
        Lexeme key = in.next();
        if (key.type() != Lexeme.Type.WORD
                && key.type() != Lexeme.Type.DOUBLE_QUOTED
                && key.type() != Lexeme.Type.BACKTICKED) {
            throw key.insteadOf("the name of a setting");
        }
        return Lexeme.shortened(in.accept(".") ? key.text() + "." + in.next().text() : key.text());
    }

    private static String key(LexemeCursor in) {
        if (in.peek(1).type() == Lexeme.Type.TEXT && (in.at("SCHEMA") || in.at("NAMES"))) {
            return in.next().is("SCHEMA") ? "search_path" : "client_encoding";
        }
        boolean bare = in.at("TIME", "ZONE");
        String key = name(in);
        if (!bare && !in.accept("TO")) {
            in.expect("=", "= and a value");
        }
        return key;
    }

    private static void passValue(LexemeCursor in) {
        Lexeme first = in.next();
        // Europe/Berlin and +02:00 are several lexemes with nothing between them.
        while (first.type() != Lexeme.Type.TEXT
                && first.type() != Lexeme.Type.DOUBLE_QUOTED
                && !in.atEnd()
                && !in.at(",")
                && in.peek().start() == in.previous().end()) {
            in.next();
        }
    }
}
