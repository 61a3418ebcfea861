package dev.mullion.engine.language.function;

import com.google.common.base.Splitter;
import dev.mullion.engine.value.routine.RoutineTable;
import dev.mullion.plan.Each;
import dev.mullion.plan.Scalar;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;

/**
 * One function or operator.
 *
 * @param signature its operands as messages show them, such as {@code (text, integer [, text]) or (number, ...)}; how
 *     many it takes is read from this
 */
record FunctionDefinition(String signature, Function<Arguments, Operand> body) {
    static FunctionDefinition of(String signature, Function<Arguments, RexNode> body) {
        return new FunctionDefinition(signature, body.andThen(Operand::of));
    }

    /** A function that {@link RoutineTable} has. */
    static FunctionDefinition routine(String name) {
        String signature =
                Objects.requireNonNull(RoutineTable.entries().get(name)).signature();
        List<TypeWord> words = Splitter.onPattern("\\W+")
                .omitEmptyStrings()
                .splitToStream(signature)
                .filter(word -> !word.equals("or"))
                .map(TypeWord::named)
                .toList();
        return of(
                signature,
                arguments -> Nodes.routine(
                        name,
                        arguments.zone(),
                        Each.map(
                                TypeWord.read(words, arguments),
                                operand -> NestedFunctions.storable(
                                        arguments.coercion(),
                                        arguments.coercion().value(operand)))));
    }

    boolean takes(int count) {
        return Stream.of(signature.split("(?<=\\)) or (?=\\()", -1)).anyMatch(form -> takes(form, count));
    }

    private static boolean takes(String form, int count) {
        int least = form.equals("()") ? 0 : commas(form.split("\\[|, \\.\\.\\.", 2)[0]) + 1;
        int most = form.equals("()") ? 0 : commas(form) + 1;
        return count >= least && (count <= most || form.contains("..."));
    }

    private static int commas(String text) {
        return (int) text.chars().filter(character -> character == ',').count();
    }

    /** Collects the definitions of named functions. */
    static final class Table {
        private final Map<String, FunctionDefinition> byName = new HashMap<>();

        /** Adds a function under each of the names, which spaces set apart. */
        void add(String names, String signature, Function<Arguments, RexNode> body) {
            add(names, of(signature, body));
        }

        /** Adds functions of a plan under their own names. */
        void plain(String signature, Scalar... functions) {
            Stream.of(functions).forEach(function -> plain(function.name(), signature, function));
        }

        /** Adds a function of a plan that gives its first operand's type. Its signature lists text, integers and numbers. */
        void plain(String names, String signature, Scalar function) {
            List<String> words = Splitter.onPattern("\\W+").omitEmptyStrings().splitToList(signature);
            add(
                    names,
                    signature,
                    arguments -> Nodes.like(
                            function,
                            Each.index(arguments.size(), index -> arguments.as(index, words.get(index)))
                                    .toArray(RexNode[]::new)));
        }

        void add(String names, FunctionDefinition definition) {
            for (String name : names.split(" ", -1)) {
                if (byName.put(name, definition) != null) {
                    throw new IllegalArgumentException(name + " is defined twice");
                }
            }
        }

        Map<String, FunctionDefinition> build() {
            return Map.copyOf(byName);
        }
    }
}
