package dev.mullion.engine.language.bind;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Sets;
import dev.mullion.engine.language.function.Operand;
import dev.mullion.engine.language.parse.Syntax;
import dev.mullion.plan.Each;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.rex.RexNode;

/**
 * A function that gives rows: one for each element of an array.
 *
 * @param array the function that makes the array of its arguments
 * @param columns their names, each with the function that makes it of an element; none for the element as it is
 */
record SetFunction(String array, Map<String, String> columns) {
    private static final Map<String, SetFunction> BY_NAME = all();

    static Optional<SetFunction> named(String name) {
        return Optional.ofNullable(BY_NAME.get(name));
    }

    /** All but those of PostgreSQL's catalog. */
    static Set<String> names() {
        return new TreeSet<>(Sets.filter(BY_NAME.keySet(), name -> !name.contains("PG_")));
    }

    /** There SEQUENCE is the array itself, and RANGE of one value is the aggregate. */
    static boolean standsInSelectList(String name, int arguments) {
        return BY_NAME.containsKey(name) && !name.equals("SEQUENCE") && !(name.equals("RANGE") && arguments < 2);
    }

    /** The array whose elements are the rows. */
    RexNode elements(List<Operand> operands, ExpressionBinder binder) {
        return binder.functions().value(binder.formulas().call(array, operands.toArray(Operand[]::new)));
    }

    /** The columns of the row for an element. One that the function does not name has the given name. */
    List<NamedExpression> row(RexNode element, String name, ExpressionBinder binder) {
        return columns.isEmpty()
                ? List.of(new NamedExpression(name, element))
                : Each.map(
                        columns.entrySet(),
                        column -> new NamedExpression(
                                column.getKey(),
                                binder.functions()
                                        .value(binder.formulas().call(column.getValue(), Operand.of(element)))));
    }

    /** A call in a select list, where several columns are one row. */
    Operand selected(CallSyntax call, ExpressionBinder binder) {
        SelectBlock block = binder.place().forSetFunction(call.upperName());
        RexNode elements = elements(
                binder.part("another function that gives rows", binder.place().allows())
                        .bind(call.operands()),
                binder);
        List<NamedExpression> row = row(block.addElements(elements, Syntax.position(call.call())), "", binder);
        return Operand.of(
                row.size() == 1
                        ? row.get(0).value()
                        : binder.functions()
                                .row(Each.map(row, NamedExpression::name), Each.map(row, NamedExpression::operand)));
    }

    private static Map<String, SetFunction> all() {
        Map<String, SetFunction> all = new HashMap<>();
        Map.of(
                        "UNNEST",
                        "_UNNEST",
                        "GENERATE_SERIES",
                        "_GENERATE_SERIES",
                        "RANGE",
                        "_RANGE",
                        "SEQUENCE",
                        "SEQUENCE",
                        "GENERATE_SUBSCRIPTS",
                        "_SUBSCRIPTS",
                        "REGEXP_MATCHES",
                        "_REGEXP_MATCHES",
                        "REGEXP_SPLIT_TO_TABLE",
                        "REGEXP_SPLIT_TO_ARRAY",
                        "STRING_TO_TABLE",
                        "STRING_TO_ARRAY")
                .forEach((name, array) -> all.put(name, new SetFunction(array, Map.of())));
        for (String json : List.of("JSON_", "JSONB_")) {
            all.put(json + "OBJECT_KEYS", new SetFunction("_JSON_KEYS", Map.of()));
            for (String text : List.of("", "_TEXT")) {
                all.put(
                        json + "ARRAY_ELEMENTS" + text,
                        new SetFunction("_JSON_ITEMS", Map.of("value", "_JSON_PART" + text)));
                all.put(
                        json + "EACH" + text,
                        new SetFunction(
                                "_JSON_MEMBERS", ImmutableMap.of("key", "_JSON_KEY", "value", "_JSON_PART" + text)));
            }
        }
        all.put(
                "_PG_EXPANDARRAY",
                new SetFunction("_NUMBERED", ImmutableMap.of("x", "_ELEMENT_OF", "n", "_NUMBER_OF")));
        all.put("PG_PARTITION_ANCESTORS", new SetFunction("_ANCESTORS", Map.of("relid", "_AS_REGCLASS")));
        all.put(
                "PG_GET_KEYWORDS",
                new SetFunction("_KEYWORDS", ImmutableMap.of("word", "_ELEMENT_OF", "catcode", "_RESERVED")));
        return Map.copyOf(all);
    }
}
