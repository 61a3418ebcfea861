package dev.mullion.engine.language.parse;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.language.parse.BracketLevel.Clause;
import dev.mullion.engine.value.Name;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Translates the clauses that follow one operand, star or WITH item: COLLATE, EXCLUDE, SEARCH, CYCLE and {@code =>}. */
record SuffixTranslation(OperandTranslation operands, Tokens out) {
    private static final Set<String> BY_CODE_POINT = Tokens.words("c posix ucs_basic default binary");

    /** Translates what comes next if it is one of them. */
    boolean translate(LexemeCursor in, BracketLevel level) {
        if (level.clause == Clause.ARGUMENTS && in.peek(1).is("=>")) {
            Lexeme first = in.peek();
            Name name = CommandNames.one(in, "the name of a parameter");
            in.next();
            out.open(first, new ExtensionMarker.Prefix(name + " =>", value -> new Extension.Named(name, value.get(0))));
            operands.single(in.until(","));
            out.add(in.previous(), ")");
            return true;
        }
        if (!out.afterOperand()) {
            return false;
        }
        if (in.at("COLLATE")
                && (in.peek(1).type() == Lexeme.Type.DOUBLE_QUOTED
                        || (in.peek(1).type() == Lexeme.Type.WORD && OperandTranslation.startsOperand(in.peek(1))))) {
            collation(in);
            return true;
        }
        if (level.clause == Clause.SELECT && out.lastKeyword().equals("*")) {
            return excluded(in, level);
        }
        if (level.clause == Clause.WITH && out.lastKeyword().equals(")") && (in.at("SEARCH") || in.at("CYCLE"))) {
            Lexeme word = in.next();
            out.add(word, ",");
            out.name(word, word.key());
            out.add(word, "AS", "(", "VALUES");
            if (word.is("SEARCH")) {
                search(in, word);
            } else {
                cycle(in, word);
            }
            out.add(word, ")");
            return true;
        }
        return false;
    }

    private static void collation(LexemeCursor in) {
        Lexeme word = in.next();
        in.accept("PG_CATALOG", ".");
        String name = CommandNames.one(in, "a collation").text();
        if (!BY_CODE_POINT.contains(name.toLowerCase(Locale.ROOT))) {
            throw word.error(
                    ErrorCode.UNSUPPORTED,
                    "COLLATE " + Lexeme.shortened(name)
                            + " is not supported; text compares by code point, as under COLLATE \"C\"");
        }
    }

    private boolean excluded(LexemeCursor in, BracketLevel level) {
        Lexeme word = in.peek();
        if (in.at("REPLACE", "(")
                || in.at("RENAME")
                || (in.at("EXCEPT", "(") && !in.peek(2).is("SELECT"))) {
            throw word.error(
                    ErrorCode.UNSUPPORTED,
                    "* " + word.key() + " is not supported; use * EXCLUDE (columns), and list the others");
        }
        if (!in.accept("EXCLUDE")) {
            return false;
        }
        out.add(word, ",");
        out.marked(word, Extension.Excluded::new, () -> {
            if (in.at("(")) {
                operands.arguments(in.enter());
            } else {
                operands.operand(in, true);
            }
        });
        // The marker takes no label.
        level.itemStart = out.size();
        return true;
    }

    private void search(LexemeCursor in, Lexeme word) {
        boolean depthFirst = in.accept("DEPTH", "FIRST", "BY");
        if (!depthFirst && !in.accept("BREADTH", "FIRST", "BY")) {
            throw in.peek().insteadOf("DEPTH FIRST BY or BREADTH FIRST BY");
        }
        List<Name> keys = CommandNames.several(in, "a column");
        Name order = newColumn(in, "SET");
        out.marked(word, _none -> new Extension.Search(depthFirst, keys, order), () -> {});
    }

    private void cycle(LexemeCursor in, Lexeme word) {
        List<Name> keys = CommandNames.several(in, "a column");
        Name mark = newColumn(in, "SET");
        Optional<LexemeCursor> marks = in.accept("TO") ? Optional.of(in.until("USING")) : Optional.empty();
        Name path = newColumn(in, "USING");
        out.marked(
                word,
                values -> new Extension.Cycle(keys, mark, values.get(0), values.get(1), path),
                () -> marks.ifPresentOrElse(
                        written -> {
                            operands.single(written.until("DEFAULT"));
                            written.expect("DEFAULT", "DEFAULT and a value");
                            out.add(word, ",");
                            operands.single(written);
                        },
                        () -> out.add(word, "TRUE", ",", "FALSE")));
    }

    private static Name newColumn(LexemeCursor in, String keyword) {
        in.expect(keyword, keyword + " and a name for a new column");
        return CommandNames.one(in, "a name for a new column");
    }
}
