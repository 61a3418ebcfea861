package dev.mullion.server.shell;

import dev.mullion.engine.error.ErrorCode;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the shell does itself, when a line starts with a backslash. */
enum Directive {
    HELP("", "this list"),
    SOURCES("", "the sources"),
    TABLES("[SOURCE]", "the tables of one source, or of all"),
    COLUMNS("TABLE", "a table's columns"),
    FORMAT("[table|csv|json|jsonl]", "how rows are printed"),
    TIMING("[on|off]", "whether each statement's time is printed"),
    INCLUDE("FILE", "run a script"),
    SYMBOLS("", "how to type σ, π, ⋈ and the rest in ASCII"),
    QUIT("", "leave, as Ctrl-D does");

    private static final Pattern BACKSLASHED = Pattern.compile("(?s)\\\\([a-zA-Z?]*)(.*)");
    private static final Map<String, Directive> BARE = Map.of("help", HELP, "quit", QUIT, "exit", QUIT);
    private static final Map<String, Directive> SHORT = Map.of("?", HELP, "h", HELP, "q", QUIT, "i", INCLUDE);

    private final String arguments;
    private final String meaning;

    Directive(String arguments, String meaning) {
        this.arguments = arguments;
        this.meaning = meaning;
    }

    /** A line for the shell, whose name may be none that it knows. */
    record Call(String name, String argument) {
        Directive directive() {
            return known().orElseThrow(
                            () -> ErrorCode.SYNTAX.error("the shell has no \\" + name + "; \\help lists what it has"));
        }

        private Optional<Directive> known() {
            return Arrays.stream(values())
                    .filter(each -> each.name().equalsIgnoreCase(name))
                    .findFirst()
                    .or(() -> Optional.ofNullable(SHORT.get(name)));
        }
    }

    /** Empty if the text is for the engine. */
    static Optional<Call> parse(String text) {
        String line = text.strip();
        line = line.endsWith(";") ? line.substring(0, line.length() - 1).strip() : line;
        Directive bare = BARE.get(line.toLowerCase(Locale.ROOT));
        if (bare != null) {
            return Optional.of(new Call(bare.name(), ""));
        }
        Matcher parts = BACKSLASHED.matcher(line);
        return parts.matches() && SymbolSpellings.symbol(parts.group(1)).isEmpty()
                ? Optional.of(new Call(parts.group(1), parts.group(2).strip()))
                : Optional.empty();
    }

    static boolean isQuit(String text) {
        return parse(text).flatMap(Call::known).equals(Optional.of(QUIT));
    }

    String typed() {
        return "\\" + name().toLowerCase(Locale.ROOT);
    }

    String meaning() {
        return meaning;
    }

    String helpLine() {
        return "  %-32s%s".formatted(typed() + " " + arguments, meaning);
    }
}
