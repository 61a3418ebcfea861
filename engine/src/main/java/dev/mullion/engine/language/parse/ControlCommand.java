package dev.mullion.engine.language.parse;

import dev.mullion.engine.error.Position;
import java.util.Optional;

/** The statements that steer the server. */
public sealed interface ControlCommand extends Statement.Command {
    /** {@code KILL QUERY 'id'}. */
    record Kill(String text, Position position, String id) implements ControlCommand {
        static Optional<Kill> parse(LexemeCursor in, String text, Position position) {
            if (!in.accept("KILL")) {
                return Optional.empty();
            }
            in.expect("QUERY", "QUERY and an id from system.queries");
            String id = in.quoted("the query's id");
            in.expectEnd("the end of the statement");
            return Optional.of(new Kill(text, position, id));
        }
    }

    /** {@code RELOAD}. */
    record Reload(String text, Position position) implements ControlCommand {
        static Optional<Reload> parse(LexemeCursor in, String text, Position position) {
            if (!in.accept("RELOAD")) {
                return Optional.empty();
            }
            in.expectEnd("the end of the statement");
            return Optional.of(new Reload(text, position));
        }
    }
}
