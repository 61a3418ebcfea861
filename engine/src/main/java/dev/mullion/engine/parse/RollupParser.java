package dev.mullion.engine.parse;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.Position;
import dev.mullion.engine.parse.RollupCommand.Option;
import dev.mullion.engine.source.Name;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads one {@link RollupCommand}. */
final class RollupParser {
    private final Cursor in;
    private final String text;
    private final Position position;

    private RollupParser(Cursor in) {
        this.in = in;
        this.text = in.text();
        this.position = in.peek().position();
    }

    static Optional<RollupCommand> parse(Cursor in) {
        boolean ours = in.at("REFRESH")
                || in.at("INVALIDATE")
                || in.at("EXPORT")
                || in.at("SHOW", "ROLLUPS")
                || Stream.of("CREATE", "ALTER", "DROP", "SHOW").anyMatch(verb -> in.at(verb, "ROLLUP"));
        return ours ? Optional.of(new RollupParser(in).statement()) : Optional.empty();
    }

    /** {@code (key = 'value', ...)}. */
    static List<Option> options(Cursor outer) {
        if (!outer.at("(")) {
            throw outer.peek().insteadOf("options in brackets");
        }
        Cursor inside = outer.enter();
        Map<String, Option> options = new LinkedHashMap<>();
        do {
            Lexeme key = inside.next();
            if (key.type() != Lexeme.Type.WORD) {
                throw key.insteadOf("the name of an option");
            }
            inside.expect("=", "= and a value");
            String name = Lexeme.shortened(key.text()).toLowerCase(Locale.ROOT);
            if (options.put(name, new Option(name, quoted(inside, "a value"), key.position())) != null) {
                throw key.error(ErrorCode.DUPLICATE_NAME, name + " is given twice");
            }
        } while (inside.accept(","));
        inside.expectEnd("a comma or ')'");
        return List.copyOf(options.values());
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
        List<Option> options = in.accept("WITH") ? options(in) : List.of();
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
            return new RollupCommand.Alter(text, position, name, options(in));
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
        return quoted(in, "a time");
    }

    private Name name() {
        in.accept("ROLLUPS", ".");
        return word("the rollup's name");
    }

    private List<Name> path() {
        List<Name> path = new ArrayList<>();
        do {
            path.add(word("a table of a writable source, as source.table"));
        } while (path.size() < 3 && in.accept("."));
        return path;
    }

    private Name word(String expected) {
        Lexeme word = in.next();
        boolean quoted = word.type() == Lexeme.Type.DOUBLE_QUOTED || word.type() == Lexeme.Type.BACKTICKED;
        if (!quoted && word.type() != Lexeme.Type.WORD) {
            throw word.insteadOf(expected);
        }
        return new Name(word.text(), quoted);
    }

    private static String quoted(Cursor from, String expected) {
        Lexeme value = from.next();
        if (value.type() != Lexeme.Type.TEXT) {
            throw value.insteadOf(expected + " in single quotes");
        }
        return value.text();
    }
}
