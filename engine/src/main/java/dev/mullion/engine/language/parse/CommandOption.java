package dev.mullion.engine.language.parse;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.Position;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** One {@code key = 'value'} of a command's list in brackets; the key is in lower case. */
public record CommandOption(String key, String value, Position position) {
    /** Reads {@code (key = 'value', ...)}. */
    static List<CommandOption> list(LexemeCursor outer) {
        if (!outer.at("(")) {
            throw outer.peek().insteadOf("options in brackets");
        }
        LexemeCursor inside = outer.enter();
        Map<String, CommandOption> options = new LinkedHashMap<>();
        do {
            Lexeme key = inside.next();
            if (key.type() != Lexeme.Type.WORD) {
                throw key.insteadOf("the name of an option");
            }
            inside.expect("=", "= and a value");
            String name = Lexeme.shortened(key.text()).toLowerCase(Locale.ROOT);
            if (options.put(name, new CommandOption(name, inside.quoted("a value"), key.position())) != null) {
                throw key.error(ErrorCode.DUPLICATE_NAME, name + " is given twice");
            }
        } while (inside.accept(","));
        inside.expectEnd("a comma or ')'");
        return List.copyOf(options.values());
    }
}
