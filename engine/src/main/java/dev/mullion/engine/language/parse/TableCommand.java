package dev.mullion.engine.language.parse;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.Position;
import dev.mullion.engine.value.Name;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The statements that save a query's rows as a table, and drop and publish such tables. */
public sealed interface TableCommand extends Statement.Command {
    /** {@code source[.schema].name}. */
    List<Name> table();

    /** {@code CREATE [OR REPLACE] TABLE target AS query}. */
    record Create(String text, Position position, List<Name> table, boolean replace, Statement.Query query)
            implements TableCommand {}

    /**
     * {@code INSERT INTO target [(column, ...)] query}.
     *
     * @param columns none for all, in their order
     */
    record Insert(String text, Position position, List<Name> table, List<Name> columns, Statement.Query query)
            implements TableCommand {}

    /** {@code DROP TABLE [IF EXISTS] target}. */
    record Drop(String text, Position position, List<Name> table, boolean ifExists) implements TableCommand {}

    /**
     * {@code PUBLISH TABLE local.name TO {ALL | user, ...}}, or {@code UNPUBLISH TABLE} with {@code FROM}.
     *
     * @param users none for ALL
     */
    record Publish(String text, Position position, List<Name> table, boolean withdraw, List<String> users)
            implements TableCommand {}

    /** Reads the statement, if it is one of these. */
    final class Parser {
        private static final Set<String> QUERY_STARTS = Tokens.words("SELECT WITH VALUES (");

        private Parser() {}

        static Optional<TableCommand> parse(LexemeCursor in, String text, Position position) {
            boolean replace = in.accept("CREATE", "OR", "REPLACE", "TABLE");
            if (replace || in.accept("CREATE", "TABLE")) {
                List<Name> table = target(in);
                in.expect("AS", "AS and a query; a table is made only of a query's rows");
                return Optional.of(new Create(text, position, table, replace, query(in)));
            }
            if (in.accept("INSERT", "INTO")) {
                List<Name> table = target(in);
                boolean listed = in.at("(") && !QUERY_STARTS.contains(in.peek(1).key());
                List<Name> columns = listed ? CommandNames.several(in.enter(), "a column's name") : List.of();
                return Optional.of(new Insert(text, position, table, columns, query(in)));
            }
            Optional<TableCommand> command = brief(in, text, position);
            command.ifPresent(_found -> in.expectEnd("the end of the statement"));
            return command;
        }

        private static Optional<TableCommand> brief(LexemeCursor in, String text, Position position) {
            if (in.accept("DROP", "TABLE")) {
                boolean ifExists = in.accept("IF", "EXISTS");
                return Optional.of(new Drop(text, position, target(in), ifExists));
            }
            boolean withdraw = in.accept("UNPUBLISH", "TABLE");
            return withdraw || in.accept("PUBLISH", "TABLE")
                    ? Optional.of(
                            new Publish(text, position, target(in), withdraw, CommandNames.audience(in, withdraw)))
                    : Optional.empty();
        }

        private static List<Name> target(LexemeCursor in) {
            Lexeme first = in.peek();
            List<Name> path = CommandNames.path(in, "a table, as local.name or source.table");
            if (path.size() < 2 || path.size() > 3) {
                throw first.error(
                        ErrorCode.READ_ONLY, "a table that is written needs its source: local.name, or source.table");
            }
            return path;
        }

        private static Statement.Query query(LexemeCursor in) {
            if (in.parametersLeft() > 0) {
                throw in.peek().error(ErrorCode.INVALID_PARAMETER, "a query that is saved cannot hold a parameter");
            }
            return Script.query(in);
        }
    }
}
