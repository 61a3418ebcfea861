package dev.mullion.engine.language.parse;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The families of statements that are not queries. Each is one file of this package and one line here. */
final class Commands {
    /** The syntax of one family. */
    @FunctionalInterface
    interface Family {
        /** The whole statement, if it starts as one of this family does. Once it has, a fault is thrown. */
        Optional<? extends Statement.Command> parse(LexemeCursor in);
    }

    private static final List<Family> FAMILIES = families();

    private Commands() {}

    private static List<Family> families() {
        List<Family> families = new ArrayList<>();
        families.add(ControlCommand.Kill::parse);
        families.add(ControlCommand.Reload::parse);
        families.add(RollupParser::parse);
        families.add(ContinuousParser::parse);
        families.add(BackupCommand::parse);
        families.add(ShowCommand.Parser::parse);
        families.add(ViewCommand.Create::parse);
        families.add(ViewCommand.Drop::parse);
        families.add(ViewCommand.Publish::parse);
        return List.copyOf(families);
    }

    static Optional<Statement> parse(LexemeCursor in) {
        return FAMILIES.stream()
                .<Statement>flatMap(family -> family.parse(in.copy()).stream())
                .findFirst();
    }
}
