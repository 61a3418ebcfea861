package dev.mullion.engine.language.parse;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.Position;
import dev.mullion.engine.value.Name;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads one {@link RollupCommand}. */
record RollupParser(LexemeCursor in, String text, Position position) {

    static Optional<RollupCommand> parse(LexemeCursor in, String text, Position position) {
        boolean ours = in.at("REFRESH")
                || in.at("INVALIDATE")
                || in.at("EXPORT")
                || in.at("SHOW", "ROLLUPS")
                || Stream.of("CREATE", "ALTER", "DROP", "SHOW").anyMatch(verb -> in.at(verb, "ROLLUP"));
        return ours ? Optional.of(new RollupParser(in, text, position).statement()) : Optional.empty();
    }

    private RollupCommand statement() {
        String verb = in.next().key();
        boolean all = (verb.equals("REFRESH") || verb.equals("SHOW")) && in.accept("ROLLUPS");
        if (!all) {
            in.expect("ROLLUP", "ROLLUP");
        }
        if (verb.equals("CREATE")) {
            return create();
        }
        RollupCommand command = switch (verb) {
            case "REFRESH" -> refresh(all ? Optional.empty() : Optional.of(name()));
            case "SHOW" -> show(!all);
            case "ALTER" -> alter(name());
            case "INVALIDATE" -> new RollupCommand.Invalidate(text, position, name(), time("FROM"), time("TO"));
            case "EXPORT" -> export(name());
            default -> drop(in.accept("IF", "EXISTS"));
        };
        in.expectEnd("the end of the statement");
        return command;
    }

    private RollupCommand create() {
        boolean ifMissing = in.accept("IF", "NOT", "EXISTS");
        Name name = name();
        List<CommandOption> options = in.accept("WITH") ? CommandOption.list(in) : List.of();
        in.expect("AS", "AS and a query");
        if (in.parametersLeft() > 0) {
            throw in.peek().error(ErrorCode.INVALID_PARAMETER, "a rollup cannot hold a parameter");
        }
        return new RollupCommand.Create(text, position, name, ifMissing, options, Script.query(in));
    }

    private RollupCommand refresh(Optional<Name> name) {
        boolean full = in.accept("FULL");
        boolean cascade = in.accept("CASCADE");
        return new RollupCommand.Refresh(text, position, name, cascade, full || in.accept("FULL"));
    }

    private RollupCommand show(boolean graph) {
        if (graph) {
            in.expect("DAG", "DAG");
        }
        return new RollupCommand.Show(text, position, graph);
    }

    private RollupCommand alter(Name name) {
        if (in.accept("SET")) {
            return new RollupCommand.Alter(text, position, name, CommandOption.list(in));
        }
        if (in.accept("DROP", "EXPORT")) {
            return new RollupCommand.DropExport(text, position, name, path());
        }
        boolean enable = in.accept("ENABLE");
        if (!enable) {
            in.expect("DISABLE", "SET, ENABLE INVALIDATION, DISABLE INVALIDATION or DROP EXPORT");
        }
        in.expect("INVALIDATION", "INVALIDATION");
        return new RollupCommand.Invalidation(text, position, name, enable);
    }

    private RollupCommand export(Name name) {
        in.expect("TO", "TO and a table of a writable source");
        return new RollupCommand.Export(text, position, name, path());
    }

    private RollupCommand drop(boolean ifExists) {
        return new RollupCommand.Drop(text, position, name(), ifExists, in.accept("CASCADE"));
    }

    private String time(String keyword) {
        in.expect(keyword, keyword + " and a time");
        if (!in.accept("TIMESTAMP")) {
            in.accept("DATE");
        }
        return in.quoted("a time");
    }

    private Name name() {
        in.accept("ROLLUPS", ".");
        return CommandNames.one(in, "the rollup's name");
    }

    private List<Name> path() {
        return CommandNames.path(in, "a table of a writable source, as source.table");
    }
}
