package dev.mullion.engine.language.parse;

import dev.mullion.engine.error.Position;
import java.util.List;
import java.util.Optional;

/** The families of statements that are not queries. Each is one file of this package and one line here. */
final class Commands {
    /** The syntax of one family. */
    @FunctionalInterface
    interface Family {
        /** The whole statement, if it starts as one of this family does. Once it has, a fault is thrown. */
        Optional<? extends Statement.Command> parse(LexemeCursor in, String text, Position position);
    }

    private static final List<Family> FAMILIES = List.of(
            ControlCommand.Kill::parse,
            ControlCommand.Reload::parse,
            RollupParser::parse,
            ContinuousParser::parse,
            BackupCommand::parse,
            ShowCommand.Parser::parse,
            TableCommand.Parser::parse,
            ViewCommand.Create::parse,
            ViewCommand.Drop::parse,
            ViewCommand.Publish::parse);

    private Commands() {}

    static Optional<Statement> parse(LexemeCursor in) {
        String text = in.text();
        return FAMILIES.stream()
                .<Statement>flatMap(
                        family -> family.parse(in.copy(), text, in.peek().position()).stream())
                .findFirst();
    }
}
