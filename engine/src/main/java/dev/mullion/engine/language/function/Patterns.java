package dev.mullion.engine.language.function;

import dev.mullion.engine.value.TextValues;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Types;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexNode;

/** LIKE, SIMILAR TO and regular expressions. */
final class Patterns {
    private static final String REGEX_SYMBOLS = "\\.^$|?*+()[]{}";

    static final FunctionDefinition SIMILAR_TO = FunctionDefinition.of(
            "(text, text [, text])",
            arguments -> matches(
                    arguments.text(0),
                    Constant.of(similar(arguments.setting(1, "pattern", ""), escape(arguments), arguments))));

    static final FunctionDefinition MATCHES = FunctionDefinition.of(
            "(text, pattern)",
            arguments -> matches(
                    arguments.text(0),
                    ignoresCase(arguments) ? Nodes.concat(Constant.of("(?i)"), arguments.text(1)) : arguments.text(1)));

    private Patterns() {}

    static void addTo(FunctionDefinition.Table table) {
        table.add(
                "REGEXP_LIKE REGEXP_CONTAINS",
                "(text, pattern [, flags])",
                arguments -> matches(arguments.text(0), flagged(arguments, 2, false)));
        table.add(
                "REGEXP_REPLACE",
                "(text, pattern [, replacement [, flags]])",
                arguments -> Nodes.like(
                        Scalar.REGEXP_REPLACE, arguments.text(0), flagged(arguments, 3, true), arguments.text(2, "")));
        table.add("REGEXP_SUBSTR", "(text, pattern)", Patterns::extract);
        table.add("REGEXP_EXTRACT", "(text, pattern [, group])", Patterns::extract);
    }

    static FunctionDefinition like(boolean ignoringCase) {
        return FunctionDefinition.of("(text, text [, text])", arguments -> {
            List<RexNode> operands = new ArrayList<>(List.of(arguments.text(0), arguments.text(1)));
            String escape = escape(arguments);
            if (!escape.isEmpty()) {
                Nodes.constant(operands.get(1))
                        .ifPresent(pattern -> requireNoOpenEscape((String) pattern, escape, arguments));
                operands.add(Constant.of(escape));
            }
            if (ignoringCase || ignoresCase(arguments)) {
                operands.replaceAll(operand -> Nodes.like(Scalar.LOWER, operand));
            }
            return Nodes.call(Scalar.LIKE, Types.BOOLEAN, operands);
        });
    }

    private static boolean ignoresCase(Arguments arguments) {
        return arguments.is(0, Types.CITEXT::equals);
    }

    private static RexNode matches(RexNode text, RexNode pattern) {
        return Nodes.call(Scalar.REGEXP_LIKE, Types.BOOLEAN, text, pattern);
    }

    private static RexNode extract(Arguments arguments) {
        int group = arguments.size() == 3 ? arguments.integerSetting(2, "group") : 0;
        if (group < 0) {
            throw arguments.invalid("counts groups from 1, with 0 for the whole match");
        }
        return Nodes.like(Scalar.REGEXP_EXTRACT, arguments.text(0), arguments.text(1), Constant.of(group));
    }

    /** The pattern with the flags at this place written into it. */
    private static RexNode flagged(Arguments arguments, int place, boolean replacing) {
        if (arguments.size() <= place) {
            return arguments.text(1);
        }
        String flags = arguments.setting(place, "text of flags", replacing ? "g" : "");
        if (!flags.matches(replacing ? "[gims]*" : "[ims]*")) {
            throw arguments.invalid(
                    "takes the flags " + (replacing ? "g, " : "") + "i, m and s, not " + TextValues.shown(flags));
        }
        if (replacing && !flags.contains("g")) {
            throw arguments.invalid("always replaces every match, so its flags must include g");
        }
        String inline = flags.replace("g", "");
        return inline.isEmpty() ? arguments.text(1) : Nodes.concat(Constant.of("(?" + inline + ")"), arguments.text(1));
    }

    private static String escape(Arguments arguments) {
        String escape = arguments.size() == 3 ? arguments.setting(2, "ESCAPE", "") : "";
        if (!escape.matches("\\p{ASCII}?")) {
            throw arguments.invalid("takes one ASCII character as its ESCAPE, not " + TextValues.shown(escape));
        }
        return escape;
    }

    private static void requireNoOpenEscape(String pattern, String escape, Arguments arguments) {
        int trailing = 0;
        while (!escape.isEmpty() && pattern.startsWith(escape, pattern.length() - trailing - 1)) {
            trailing++;
        }
        if (trailing % 2 == 1) {
            throw arguments.invalid("has a pattern that ends with its escape character: " + TextValues.shown(pattern));
        }
    }

    private static String similar(String pattern, String escape, Arguments arguments) {
        requireNoOpenEscape(pattern, escape, arguments);
        StringBuilder regex = new StringBuilder("(?s)^(?:");
        boolean inClass = false;
        boolean escaped = false;
        for (int index = 0; index < pattern.length(); index++) {
            char character = pattern.charAt(index);
            if (!escaped && escape.indexOf(character) >= 0) {
                escaped = true;
                continue;
            }
            if (escaped || character == '\\' || (!inClass && ".^$".indexOf(character) >= 0)) {
                regex.append(REGEX_SYMBOLS.indexOf(character) >= 0 ? "\\" : "").append(character);
            } else if (!inClass && (character == '%' || character == '_')) {
                regex.append(character == '%' ? ".*" : ".");
            } else {
                inClass = character == '[' || (inClass && character != ']');
                regex.append(character);
            }
            escaped = false;
        }
        return regex.append(")$").toString();
    }
}
