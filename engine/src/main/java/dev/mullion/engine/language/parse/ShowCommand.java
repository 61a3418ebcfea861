package dev.mullion.engine.language.parse;

import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.Position;
import dev.mullion.engine.value.Name;
import java.util.List;
import java.util.Optional;

/** The statements that list what there is to query. */
public sealed interface ShowCommand extends Statement.Command {
    /** {@code SHOW SOURCES}, or {@code SHOW CATALOGS}. */
    record Sources(String text, Position position) implements ShowCommand {}

    /** {@code SHOW SCHEMAS [FROM source]}. */
    record Schemas(String text, Position position, List<Name> from) implements ShowCommand {}

    /** {@code SHOW TABLES [FROM source[.schema]] [LIKE 'pattern']}; {@code SHOW VIEWS} lists the source {@code views}. */
    record Tables(String text, Position position, List<Name> from, String pattern) implements ShowCommand {}

    /** {@code SHOW COLUMNS FROM table}, or {@code DESCRIBE table}. */
    record Columns(String text, Position position, List<Name> table) implements ShowCommand {}

    /** {@code SHOW name}, or with an empty name {@code SHOW ALL}. */
    record Values(String text, Position position, String name) implements ShowCommand {}

    /** {@code SHOW GRANTS [FOR user]}. */
    record Grants(String text, Position position, Optional<Name> user) implements ShowCommand {}

    /** Reads the statement, if it is one of these. */
    final class Parser {
        private Parser() {}

        static Optional<ShowCommand> parse(LexemeCursor in, String text, Position position) {
            Optional<ShowCommand> command = start(in, text, position);
            command.ifPresent(_found -> in.expectEnd("the end of the statement"));
            return command;
        }

        private static Optional<ShowCommand> start(LexemeCursor in, String text, Position position) {
            if (in.accept("SHOW", "SOURCES") || in.accept("SHOW", "CATALOGS")) {
                return Optional.of(new Sources(text, position));
            }
            if (in.accept("SHOW", "SCHEMAS")) {
                return Optional.of(new Schemas(text, position, from(in, 1, "a source")));
            }
            if (in.accept("SHOW", "TABLES")) {
                return Optional.of(new Tables(text, position, from(in, 2, "source or source.schema"), like(in)));
            }
            if (in.accept("SHOW", "VIEWS")) {
                return Optional.of(new Tables(text, position, List.of(new Name(Catalog.VIEWS, true)), like(in)));
            }
            if (in.accept("SHOW", "GRANTS")) {
                return Optional.of(new Grants(
                        text,
                        position,
                        in.accept("FOR") ? Optional.of(CommandNames.one(in, "a user")) : Optional.empty()));
            }
            if (in.accept("SHOW", "COLUMNS")) {
                if (!in.accept("IN")) {
                    in.expect("FROM", "FROM and a table");
                }
            } else if (in.accept("SHOW")) {
                return Optional.of(new Values(text, position, in.accept("ALL") ? "" : Assignments.name(in)));
            } else if (!in.accept("DESCRIBE")) {
                return Optional.empty();
            }
            return Optional.of(new Columns(text, position, CommandNames.path(in, "a table")));
        }

        private static List<Name> from(LexemeCursor in, int mostParts, String expected) {
            if (!in.accept("FROM") && !in.accept("IN")) {
                return List.of();
            }
            Lexeme first = in.peek();
            List<Name> path = CommandNames.path(in, expected);
            if (path.size() > mostParts) {
                throw first.error(ErrorCode.SYNTAX, "expected " + expected + ", found " + path.size() + " names");
            }
            return path;
        }

        private static String like(LexemeCursor in) {
            return in.accept("LIKE") ? in.quoted("a pattern") : "%";
        }
    }
}
