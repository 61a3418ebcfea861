package dev.mullion.engine.language.parse;

import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.Position;
import dev.mullion.engine.value.Name;
import java.util.List;
import java.util.Optional;

/** The statements that make, drop and publish views. */
public sealed interface ViewCommand extends Statement.Command {
    Name name();

    /** {@code CREATE [OR REPLACE] VIEW name [(column, ...)] AS query}. */
    record Create(
            String text, Position position, Name name, boolean replace, List<String> columns, Statement.Query query)
            implements ViewCommand {
        static Optional<Create> parse(LexemeCursor in, String text, Position position) {
            boolean replace = in.accept("CREATE", "OR", "REPLACE", "VIEW");
            if (!replace && !in.accept("CREATE", "VIEW")) {
                return Optional.empty();
            }
            Name name = viewName(in);
            List<String> columns = in.at("(") ? CommandNames.list(in.enter(), "a column's name") : List.of();
            in.expect("AS", "AS and a query");
            Statement.Query query = Script.query(in);
            if (query.parameters() > 0) {
                throw ErrorCode.INVALID_PARAMETER.error("a view cannot hold a parameter", position);
            }
            return Optional.of(new Create(text, position, name, replace, columns, query));
        }
    }

    /** {@code DROP VIEW [IF EXISTS] name [CASCADE | RESTRICT]}. */
    record Drop(String text, Position position, Name name, boolean ifExists, boolean cascade) implements ViewCommand {
        static Optional<Drop> parse(LexemeCursor in, String text, Position position) {
            if (!in.accept("DROP", "VIEW")) {
                return Optional.empty();
            }
            boolean ifExists = in.accept("IF", "EXISTS");
            Name name = viewName(in);
            boolean cascade = !in.accept("RESTRICT") && in.accept("CASCADE");
            in.expectEnd("CASCADE or the end of the statement");
            return Optional.of(new Drop(text, position, name, ifExists, cascade));
        }
    }

    /**
     * {@code PUBLISH VIEW name TO {ALL | user, ...}} or {@code UNPUBLISH VIEW name FROM {ALL | user, ...}}.
     *
     * @param users none for ALL
     */
    record Publish(String text, Position position, Name name, boolean withdraw, List<String> users)
            implements ViewCommand {
        static Optional<Publish> parse(LexemeCursor in, String text, Position position) {
            boolean withdraw = in.accept("UNPUBLISH");
            if (!withdraw && !in.accept("PUBLISH")) {
                return Optional.empty();
            }
            in.expect("VIEW", "VIEW or TABLE, and its name");
            Name name = viewName(in);
            List<String> users = CommandNames.audience(in, withdraw);
            in.expectEnd("the end of the statement");
            return Optional.of(new Publish(text, position, name, withdraw, users));
        }
    }

    private static Name viewName(LexemeCursor in) {
        Lexeme first = in.peek();
        List<Name> path = CommandNames.path(in, "the view's name");
        List<Name> qualifier = path.subList(0, path.size() - 1);
        if (qualifier.stream().anyMatch(part -> !part.text().equalsIgnoreCase(Catalog.VIEWS))) {
            throw first.error(
                    ErrorCode.READ_ONLY, "Mullion only reads its sources; a view of its own is name or views.name");
        }
        return path.get(path.size() - 1);
    }
}
