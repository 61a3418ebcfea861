package dev.mullion.server.shell;

import dev.mullion.engine.language.parse.ScriptOutline;
import dev.mullion.engine.language.parse.ScriptOutline.Piece;
import java.util.List;
import java.util.Optional;

/** The algebra's symbols, typed as a backslash and an ASCII name. */
final class SymbolSpellings {
    record Spelling(String name, String symbol, String keyword) {}

    static final List<Spelling> ALL = List.of(
            new Spelling("sigma", "σ", "SELECT, inside query { }"),
            new Spelling("pi", "π", "PROJECT"),
            new Spelling("rho", "ρ", "RENAME"),
            new Spelling("tau", "τ", "SORT"),
            new Spelling("lambda", "λ", "LIMIT"),
            new Spelling("gamma", "γ", "GROUP"),
            new Spelling("delta", "δ", "DISTINCT"),
            new Spelling("mu", "μ", "UNNEST"),
            new Spelling("join", "⋈", "JOIN"),
            new Spelling("times", "×", "CROSS"),
            new Spelling("cap", "∩", "INTERSECT"),
            new Spelling("cup", "∪", "UNION"),
            new Spelling("uplus", "⊎", "UNION ALL"),
            new Spelling("minus", "−", "EXCEPT"),
            new Spelling("to", "→", "->"));

    private SymbolSpellings() {}

    static Optional<String> symbol(String name) {
        return ALL.stream()
                .filter(each -> each.name().equals(name))
                .map(Spelling::symbol)
                .findFirst();
    }

    /** The text with its symbols written out. A backslash in quotes or in a comment stays. */
    static String expand(String text) {
        List<Piece> pieces = ScriptOutline.of(text).pieces();
        StringBuilder expanded = new StringBuilder();
        int copied = 0;
        for (int index = 1; index < pieces.size(); index++) {
            Piece backslash = pieces.get(index - 1);
            Piece word = pieces.get(index);
            if (!backslash.isSymbol("\\")
                    || word.sort() != ScriptOutline.Sort.WORD
                    || word.start() != backslash.end()) {
                continue;
            }
            Optional<String> symbol = symbol(word.value());
            if (symbol.isPresent()) {
                expanded.append(text, copied, backslash.start()).append(symbol.get());
                copied = word.end();
            }
        }
        return expanded.append(text, copied, text.length()).toString();
    }
}
