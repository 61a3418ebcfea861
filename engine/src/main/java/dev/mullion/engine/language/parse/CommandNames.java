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
        List<Name> names = several(in, expected);
        in.expectEnd("a comma");
        return names.stream().map(Name::text).toList();
    }

    /** One or more names with commas between. */
    static List<Name> several(LexemeCursor in, String expected) {
        List<Name> names = new ArrayList<>();
        do {
            names.add(one(in, expected));
        } while (in.accept(","));
        return List.copyOf(names);
    }

    /** A name, or several in parentheses. */
    static List<Name> oneOrList(LexemeCursor in, String expected) {
        if (!in.at("(")) {
            return List.of(one(in, expected));
        }
        LexemeCursor inside = in.enter();
        List<Name> names = several(inside, expected);
        inside.expectEnd("a comma");
        return names;
    }

    /** The users after PUBLISH's TO or UNPUBLISH's FROM; none for ALL. */
    static List<String> audience(LexemeCursor in, boolean withdraw) {
        String word = withdraw ? "FROM" : "TO";
        in.expect(word, word + " and ALL or some users");
        return in.accept("ALL") ? List.of() : list(in, "a user's name");
    }
}
