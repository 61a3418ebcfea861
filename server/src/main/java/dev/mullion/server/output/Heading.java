package dev.mullion.server.output;

import dev.mullion.plan.Each;
import dev.mullion.plan.type.TypeNames;
import dev.mullion.plan.type.Types;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;

/**
 * A column as it is printed.
 *
 * @param typeName as {@link Types#name} spells it
 */
public record Heading(String label, String typeName) {
    private static final Set<String> NUMBERS = Set.of("INTEGER", "BIGINT", "REAL", "DOUBLE");

    boolean isNumber() {
        return NUMBERS.contains(typeName) || typeName.startsWith("DECIMAL");
    }

    boolean isBoolean() {
        return typeName.equals("BOOLEAN");
    }

    /** Whether its values are whatever someone stored, and not text that we made from a number or a time. */
    boolean isFreeText() {
        return typeName.equals("VARCHAR") || typeName.equals("JSON");
    }

    /** Readers keep one value a name, so a repeated label gets the first suffix that no other column has. */
    static List<String> distinctLabels(List<Heading> headings) {
        List<String> labels = Each.map(headings, Heading::label);
        Set<String> used = new LinkedHashSet<>();
        for (String label : labels) {
            String key = label;
            for (int suffix = 2; used.contains(key) || (suffix > 2 && labels.contains(key)); suffix++) {
                key = label + "_" + suffix;
            }
            used.add(key);
        }
        return List.copyOf(used);
    }

    /** The type of which its texts are values. An interval and a type that has no name of ours stay text. */
    RelDataType type() {
        return TypeNames.parse(typeName).orElse(Types.TEXT);
    }
}
