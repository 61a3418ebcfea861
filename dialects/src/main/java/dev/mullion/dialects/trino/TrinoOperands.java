package dev.mullion.dialects.trino;

import dev.mullion.dialects.capability.FeatureCall;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.dialects.capability.Spelling;
import dev.mullion.dialects.capability.Sql;
import dev.mullion.plan.Each;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes a template that repeats its operands so that each is computed once, and nesting does not multiply the text. */
final class TrinoOperands {
    private static final Pattern COLUMN = Pattern.compile("t\\d+\\.(c\\d+|\"([^\"]|\"\")*\")");

    private TrinoOperands() {}

    static Spelling once(String template) {
        return call -> once(call, template);
    }

    /** Trino has no LET, so a lambda is mapped over arrays of one element. */
    static String once(FeatureCall call, String template) {
        List<Integer> computed = IntStream.range(0, call.operands().size())
                .filter(index -> !isCheap(call.operand(index)) && template.contains("{" + index + "}"))
                .boxed()
                .toList();
        Refusal.when(computed.size() > 2, "Trino is not sent this function with more than two computed arguments");
        String body = template;
        for (int index : computed) {
            body = body.replace("{" + index + "}", "_" + index);
        }
        if (computed.isEmpty()) {
            return call.fill(body);
        }
        String arrays = Each.text(computed, index -> "ARRAY[{" + index + "}]");
        String names = computed.stream().map(index -> "_" + index).collect(Collectors.joining(", ", "(", ")"));
        return call.fill(
                (computed.size() == 1 ? "transform(" : "zip_with(") + arrays + ", " + names + " -> " + body + ")[1]");
    }

    private static boolean isCheap(Sql operand) {
        return operand.origin() instanceof Sql.Literal
                || COLUMN.matcher(operand.text()).matches();
    }
}
