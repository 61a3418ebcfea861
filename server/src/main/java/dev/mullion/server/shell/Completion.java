package dev.mullion.server.shell;

import dev.mullion.engine.language.bind.FunctionNames;
import dev.mullion.engine.language.parse.ScriptOutline;
import dev.mullion.engine.language.parse.ScriptOutline.Piece;
import dev.mullion.engine.session.Settings;
import dev.mullion.server.output.Format;
import dev.mullion.server.output.TerminalText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;

/** What Tab offers: keywords, functions, symbols, sources, tables, and the columns of the statement's tables. */
final class Completion implements Completer {
    private static final Pattern PLAIN = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
    private static final Set<String> BEFORE_TABLE = Set.of("FROM", "JOIN", "TABLES", "COLUMNS");
    private static final int MAX_TABLES = 8;

    private final VisibleNames names;
    private final Set<String> defined = ConcurrentHashMap.newKeySet();

    /** A table in the statement: as it was typed, and what its columns may be qualified with. */
    private record Mention(String path, List<String> qualifiers) {}

    Completion(VisibleNames names) {
        this.names = names;
    }

    /** Adds the name of a definition. */
    void define(String name) {
        defined.add(name);
    }

    @Override
    public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
        candidates.addAll(candidates(TypedInput.at(line.line(), line.cursor())));
    }

    private List<Candidate> candidates(TypedInput input) {
        String word = input.word();
        String before = input.line().substring(0, input.wordStart());
        if (word.startsWith("\\")) {
            return backslashed(word, before.isBlank());
        }
        if (word.startsWith("'") || word.startsWith("/*") || word.startsWith("[")) {
            return List.of();
        }
        List<Piece> pieces = ScriptOutline.of(before).pieces();
        String rest = before + " " + input.line().substring(input.cursor());
        int last = pieces.size() - 1;
        if (last > 0 && pieces.get(last).isSymbol(".") && pieces.get(last - 1).isName()) {
            return afterDot(pieces, before, rest, word);
        }
        String previous = last < 0 ? "" : pieces.get(last).value().toUpperCase(Locale.ROOT);
        if (previous.equals("SET")) {
            return offer(Settings.KEYS, "settings", word, "");
        }
        if (previous.equals("FORMAT") && before.stripLeading().startsWith("\\")) {
            return offer(
                    Arrays.stream(Format.values())
                            .filter(format -> !format.isBinary())
                            .map(each -> each.name().toLowerCase(Locale.ROOT))
                            .toList(),
                    "formats",
                    word,
                    "");
        }
        List<Candidate> found =
                new ArrayList<>(offer(names.sources(), "sources", word, previous.equals("TABLES") ? "" : "."));
        found.addAll(offer(defined, "definitions", word, ""));
        if (BEFORE_TABLE.contains(previous)) {
            return found;
        }
        mentions(rest).forEach(table -> found.addAll(offer(names.columns(table.path()), "columns", word, "")));
        if (!word.isEmpty() || pieces.isEmpty()) {
            found.addAll(words(ShellKeywords.ALL, "keywords", word, ""));
        }
        if (!word.isEmpty()) {
            found.addAll(words(FunctionNames.all(), "functions", word, "("));
        }
        return found;
    }

    private List<Candidate> afterDot(List<Piece> pieces, String before, String rest, String word) {
        int last = pieces.size() - 2;
        int first = last;
        while (first >= 2
                && pieces.get(first - 1).isSymbol(".")
                && pieces.get(first - 2).isName()) {
            first -= 2;
        }
        String path =
                before.substring(pieces.get(first).start(), pieces.get(last).end());
        String name = pieces.get(first).value();
        if (isSource(name)) {
            List<String> under = last - first < 4 ? names.under(path, first == last) : List.of();
            return under.isEmpty() && first < last
                    ? offer(names.columns(path), "columns", word, "")
                    : offer(under, "tables", word, "");
        }
        return mentions(rest).stream()
                .filter(table -> table.qualifiers().stream().anyMatch(name::equalsIgnoreCase))
                .flatMap(table -> offer(names.columns(table.path()), "columns", word, "").stream())
                .toList();
    }

    private List<Mention> mentions(String text) {
        List<Piece> pieces = ScriptOutline.of(text).pieces();
        List<Mention> found = new ArrayList<>();
        int next = 0;
        while (next < pieces.size() && found.size() < MAX_TABLES) {
            int first = next;
            int last = first;
            while (last + 2 < pieces.size()
                    && pieces.get(last + 1).isSymbol(".")
                    && pieces.get(last + 2).isName()
                    && pieces.get(last + 2).start() == pieces.get(last + 1).end()) {
                last += 2;
            }
            next = last + 1;
            String name = pieces.get(first).value();
            if (pieces.get(first).isName()
                    && (last > first ? isSource(name) : defined.stream().anyMatch(name::equalsIgnoreCase))) {
                List<String> qualifiers =
                        new ArrayList<>(List.of(pieces.get(last).value()));
                int alias = next < pieces.size() && pieces.get(next).value().equalsIgnoreCase("AS") ? next + 1 : next;
                if (alias < pieces.size() && pieces.get(alias).isName()) {
                    qualifiers.add(pieces.get(alias).value());
                }
                found.add(new Mention(
                        text.substring(
                                pieces.get(first).start(), pieces.get(last).end()),
                        qualifiers));
            }
        }
        return found;
    }

    private boolean isSource(String name) {
        return names.sources().stream().anyMatch(name::equalsIgnoreCase);
    }

    private static List<Candidate> backslashed(String word, boolean startsLine) {
        List<Candidate> found = new ArrayList<>();
        for (SymbolSpellings.Spelling spelling : SymbolSpellings.ALL) {
            String typed = "\\" + spelling.name();
            // Only a whole name becomes its symbol, so that the choices share what has been typed.
            found.add(new Candidate(
                    typed.equals(word) ? spelling.symbol() : typed,
                    typed,
                    "symbols",
                    spelling.symbol(),
                    null,
                    null,
                    typed.equals(word)));
        }
        if (startsLine) {
            for (Directive directive : Directive.values()) {
                found.add(new Candidate(
                        directive.typed(), directive.typed(), "shell", directive.meaning(), null, null, true));
            }
        }
        found.removeIf(each -> !each.displ().startsWith(word));
        if (found.size() == 1 && "symbols".equals(found.get(0).group())) {
            return List.of(new Candidate(found.get(0).descr()));
        }
        return found;
    }

    /** The names that start as the word does, in backticks where they need them, which both languages read. */
    private static List<Candidate> offer(Collection<String> all, String group, String word, String suffix) {
        String quote = word.startsWith("\"") ? "\"" : "`";
        boolean quoted = word.startsWith(quote);
        return all.stream()
                .distinct()
                .filter(name -> startsWith(name, quoted ? word.substring(1) : word))
                // The editor would write such a name to the terminal as it is.
                .filter(name -> TerminalText.visible(name).equals(name))
                .map(name -> !quoted && PLAIN.matcher(name).matches() && !ShellKeywords.has(name)
                        ? name
                        : quote + name.replace(quote, quote + quote) + quote)
                .map(name -> new Candidate(name + suffix, name, group, null, null, null, false))
                .toList();
    }

    /** In lower case if the word is. */
    private static List<Candidate> words(Collection<String> all, String group, String word, String suffix) {
        boolean lower = !word.equals(word.toUpperCase(Locale.ROOT));
        return all.stream()
                .filter(each -> PLAIN.matcher(each).matches() && startsWith(each, word))
                .filter(each -> suffix.isEmpty() || !ShellKeywords.has(each))
                .map(each -> lower ? each.toLowerCase(Locale.ROOT) : each)
                .map(each -> new Candidate(each + suffix, each, group, null, null, null, suffix.isEmpty()))
                .toList();
    }

    private static boolean startsWith(String name, String start) {
        return name.regionMatches(true, 0, start, 0, start.length());
    }
}
