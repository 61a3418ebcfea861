package dev.mullion.engine.language.parse;

import dev.mullion.engine.value.Name;
import java.util.ArrayList;
import java.util.List;

/** Reads the names in a command, spelled as in SQL. */
final class CommandNames {
    private CommandNames() {}

    static Name one(LexemeCursor in, String expected) {
        Lexeme name = in.next();
        if (name.type() == Lexeme.Type.DOUBLE_QUOTED || name.type() == Lexeme.Type.BACKTICKED) {
            return new Name(OperandTranslation.quotedName(name), true);
        }
        if (name.type() != Lexeme.Type.WORD) {
            throw name.insteadOf(expected);
        }
        ParserLimits.NAME.check(name.text().length(), name.position());
        return new Name(name.text(), false);
    }

    /** One to three names with dots between. */
    static List<Name> path(LexemeCursor in, String expected) {
        List<Name> path = new ArrayList<>(List.of(one(in, expected)));
        while (path.size() < 3 && in.accept(".")) {
            path.add(one(in, "a name after the dot"));
        }
        return List.copyOf(path);
    }

    /** All that is left, as names with commas between. */
    static List<String> list(LexemeCursor in, String expected) {
        List<String> names = new ArrayList<>();
        do {
            names.add(one(in, expected).text());
        } while (in.accept(","));
        in.expectEnd("a comma");
        return List.copyOf(names);
    }
}
