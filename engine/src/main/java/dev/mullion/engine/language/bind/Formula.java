package dev.mullion.engine.language.bind;

import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.io.Resources;
import dev.mullion.engine.language.function.Compatibility;
import dev.mullion.engine.language.function.Functions;
import dev.mullion.engine.language.function.Operator;
import dev.mullion.engine.language.parse.Syntax;
import dev.mullion.plan.Each;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlNode;

/**
 * A function, an operator or an aggregate that is written in terms of others, so that it is placed as they are.
 *
 * <p>In its file it reads {@code NAME [NAME ...] [OPERATOR | AGGREGATE](parameter word [= default], ...) = body}, and goes
 * on over indented lines. An operator has the name of its {@link Operator}. A word says what a parameter takes, as
 * {@link Functions#read} has it, or is {@code lambda}; with three dots it takes all further operands, as an array. Of
 * several formulas of one name, the first that fits counts. What is written after the call of an aggregate, such as
 * FILTER or OVER, holds for every aggregate in its body.
 */
record Formula(Sort sort, List<Parameter> parameters, Supplier<SqlNode> body) {
    private static final Pattern DEFINITION =
            Pattern.compile("(?s)([A-Z0-9_ ]+?)(?: (OPERATOR|AGGREGATE))?\\((.*?)\\) =\\s(.*)");
    private static final Pattern PARAMETER =
            Pattern.compile("(\\w+) ([a-z]+!?)(\\.\\.\\.)?(?: = ((?:[^(,]|\\([^)]*\\))+))?");
    private static final Map<Compatibility, ListMultimap<String, Formula>> FILES =
            Maps.toMap(EnumSet.allOf(Compatibility.class), compatibility -> read(compatibility.id()));

    /** The functions and operators of PostgreSQL's catalog, which hold under every compatibility and are listed with none. */
    private static final ListMultimap<String, Formula> CATALOG = read("catalog");

    enum Sort {
        FUNCTION,
        OPERATOR,
        AGGREGATE
    }

    record Parameter(String name, String word, boolean gathers, Optional<Supplier<SqlNode>> otherwise) {
        boolean isLambda() {
            return word.equals("lambda");
        }
    }

    /** Those of a name in upper case, the compatibility's own first. */
    static List<Formula> named(String name, Sort sort, Functions functions) {
        Compatibility compatibility = functions.compatibility();
        List<Formula> own = Each.concat(
                CATALOG.get(name),
                compatibility == Compatibility.MULLION
                        ? List.of()
                        : in(compatibility).get(name));
        return Each.filter(
                functions.isForeign(name) && sort == Sort.FUNCTION
                        ? own
                        : Each.concat(own, in(Compatibility.MULLION).get(name)),
                formula -> formula.sort == sort);
    }

    /** The names of one sort that a user has under a compatibility. */
    static Set<String> names(Sort sort, Compatibility compatibility) {
        return Stream.of(Compatibility.MULLION, compatibility)
                .flatMap(each -> in(each).entries().stream())
                .filter(entry ->
                        entry.getValue().sort == sort && !entry.getKey().startsWith("_"))
                .map(Map.Entry::getKey)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Its parameters as messages show them. */
    String signature() {
        return "("
                + Each.text(
                        parameters,
                        each -> each.word.replace("!", "")
                                + (each.gathers ? ", ..." : "")
                                + (each.otherwise.isPresent() ? " (optional)" : ""))
                + ")";
    }

    private static ListMultimap<String, Formula> in(Compatibility compatibility) {
        return Objects.requireNonNull(FILES.get(compatibility));
    }

    private static ListMultimap<String, Formula> read(String file) {
        ImmutableListMultimap.Builder<String, Formula> formulas = ImmutableListMultimap.builder();
        for (String definition : Splitter.onPattern("\\R(?! )")
                .omitEmptyStrings()
                .split(text(file).replaceAll("(?m)^--.*$", ""))) {
            MatchResult parts =
                    DEFINITION.matcher(definition).results().findFirst().orElseThrow();
            List<Parameter> parameters = PARAMETER
                    .matcher(parts.group(3))
                    .results()
                    .map(each -> new Parameter(
                            each.group(1),
                            each.group(2),
                            each.group(3) != null,
                            Optional.ofNullable(each.group(4)).map(Formula::parsed)))
                    .toList();
            Formula formula = new Formula(
                    Sort.valueOf(Objects.requireNonNullElse(parts.group(2), "FUNCTION")),
                    parameters,
                    parsed(parts.group(4)));
            Splitter.on(' ').split(parts.group(1)).forEach(name -> formulas.put(name, formula));
        }
        return formulas.build();
    }

    private static Supplier<SqlNode> parsed(String expression) {
        return Suppliers.memoize(() -> Syntax.expression(expression));
    }

    private static String text(String file) {
        try {
            return Resources.toString(Resources.getResource(Formula.class, file + ".formulas"), StandardCharsets.UTF_8);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
