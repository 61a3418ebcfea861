package dev.mullion.engine.language.parse;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.Position;
import dev.mullion.engine.value.Name;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads one {@link ContinuousCommand}. */
record ContinuousParser(LexemeCursor in, String text, Position position) {
    private static final Pattern WORD = Pattern.compile("APPENDS", Pattern.CASE_INSENSITIVE);
    private static final Set<String> QUERY_STARTS = Tokens.words("SELECT WITH (");

    static Optional<ContinuousCommand> parse(LexemeCursor in, String text, Position position) {
        if (in.at("INSERT") && readsAppends(in.copy())) {
            throw in.peek()
                    .error(
                            ErrorCode.READ_ONLY,
                            "an INSERT over APPENDS would never end; write CREATE CONTINUOUS QUERY name AS before it");
        }
        ContinuousParser parser = new ContinuousParser(in, text, position);
        if (in.atOneOf(QUERY_STARTS) && readsAppends(in.copy())) {
            return Optional.of(new ContinuousCommand.Select(text, position, parser.query()));
        }
        Optional<ContinuousCommand> command = parser.command();
        command.filter(found -> !(found instanceof ContinuousCommand.Create))
                .ifPresent(found -> in.expectEnd("the end of the statement"));
        return command;
    }

    /** False only if the script has no continuous SELECT. Costs no lexing. */
    static boolean mayRead(String script) {
        return WORD.matcher(script).find();
    }

    private static boolean readsAppends(LexemeCursor in) {
        while (!in.atEnd()) {
            if (in.at("APPENDS", "(", "TABLE")
                    || (in.at("(") && readsAppends(in.copy().enter()))) {
                return true;
            }
            in.next();
        }
        return false;
    }

    private Optional<ContinuousCommand> command() {
        if (in.accept("SHOW", "CONTINUOUS")) {
            in.expect("QUERIES", "QUERIES");
            return Optional.of(new ContinuousCommand.Show(text, position));
        }
        if (accept("CREATE")) {
            return Optional.of(create());
        }
        if (accept("ALTER")) {
            Name name = name();
            if (in.accept("SET")) {
                return Optional.of(new ContinuousCommand.Change(text, position, name, CommandOption.list(in)));
            }
            boolean pause = in.accept("PAUSE");
            if (!pause) {
                in.expect("RESUME", "PAUSE, RESUME or SET");
            }
            return Optional.of(new ContinuousCommand.Alter(text, position, name, pause));
        }
        if (accept("DROP")) {
            boolean ifExists = in.accept("IF", "EXISTS");
            return Optional.of(new ContinuousCommand.Drop(text, position, name(), ifExists));
        }
        return Optional.empty();
    }

    private boolean accept(String verb) {
        boolean ours = in.accept(verb, "CONTINUOUS");
        if (ours) {
            in.expect("QUERY", "QUERY and its name");
        }
        return ours;
    }

    private ContinuousCommand create() {
        boolean ifMissing = in.accept("IF", "NOT", "EXISTS");
        Name name = name();
        List<CommandOption> options = in.accept("WITH") ? CommandOption.list(in) : List.of();
        in.expect("AS", "AS INSERT INTO");
        in.expect("INSERT", "INSERT INTO and a sink (a SELECT with no sink runs by itself)");
        in.expect("INTO", "INTO and a sink");
        List<Name> sink = CommandNames.path(in, "a sink, as local.name or source.table");
        boolean listed = in.at("(") && !QUERY_STARTS.contains(in.peek(1).key());
        List<String> columns = listed ? CommandNames.list(in.enter(), "a column's name") : List.of();
        return new ContinuousCommand.Create(text, position, name, ifMissing, options, sink, columns, query());
    }

    private Statement.Query query() {
        if (in.parametersLeft() > 0) {
            throw in.peek().error(ErrorCode.INVALID_PARAMETER, "a continuous query cannot hold a parameter");
        }
        return Script.query(in);
    }

    private Name name() {
        return CommandNames.one(in, "the continuous query's name");
    }
}
