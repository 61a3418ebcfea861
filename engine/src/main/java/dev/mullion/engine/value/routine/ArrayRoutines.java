package dev.mullion.engine.value.routine;

import com.google.common.collect.Lists;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.value.Json;
import dev.mullion.engine.value.NestedCasts;
import dev.mullion.engine.value.NestedElements;
import dev.mullion.engine.value.SortKeys;
import dev.mullion.engine.value.ValueSize;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.Values;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** The functions of arrays. In a signature, "alike" is an array of the first one's type, and an "element" comes as such an array of itself. */
final class ArrayRoutines {

    private ArrayRoutines() {}

    static void addTo(RoutineTable table) {
        table.add("ARRAY_POSITIONS", "(array, element)", Types.array(Types.INTEGER), call -> {
            List<Json> items = call.items(0);
            Predicate<Json> sought = among(call, 1);
            return RoutineCall.array(IntStream.range(0, items.size())
                    .filter(index -> sought.test(items.get(index)))
                    .mapToObj(index -> NestedElements.write(index + 1, Types.INTEGER)));
        });
        table.add(
                "ARRAY_REMOVE",
                "(array, element)",
                RoutineTable.SAME,
                call -> RoutineCall.array(
                        call.items(0).stream().filter(among(call, 1).negate())));
        table.add("ARRAY_REPLACE", "(array, element, element)", RoutineTable.SAME, call -> {
            Predicate<Json> old = among(call, 1);
            return RoutineCall.array(call.items(0).stream()
                    .map(item -> old.test(item) ? call.items(2).get(0) : item));
        });
        table.takingNulls()
                .add(
                        "ARRAY_APPEND",
                        "(array, element)",
                        RoutineTable.SAME,
                        call -> new Json.Items(Each.concat(call.items(0), call.items(1))));
        table.takingNulls()
                .add(
                        "_PREPENDED",
                        "(array, element)",
                        RoutineTable.SAME,
                        call -> new Json.Items(Each.concat(call.items(1), call.items(0))));
        table.takingNulls()
                .add(
                        "ARRAY_CAT",
                        "(array, alike)",
                        RoutineTable.SAME,
                        call -> call.has(0) || call.has(1)
                                ? new Json.Items(Each.concat(call.items(0), call.items(1)))
                                : null);
        table.add("ARRAY_DISTINCT", "(array)", RoutineTable.SAME, call -> distinct(call, call.items(0)));
        table.add(
                "ARRAY_UNION",
                "(array, alike)",
                RoutineTable.SAME,
                call -> distinct(call, Each.concat(call.items(0), call.items(1))));
        table.add(
                "ARRAY_INTERSECT",
                "(array, alike)",
                RoutineTable.SAME,
                call -> distinct(call, Each.filter(call.items(0), among(call, 1))));
        table.add(
                "ARRAY_EXCEPT",
                "(array, alike)",
                RoutineTable.SAME,
                call -> distinct(call, Each.filter(call.items(0), among(call, 1).negate())));
        table.add("ARRAY_SORT", "(array)", RoutineTable.SAME, call -> new Json.Items(sorted(call)));
        table.add("ARRAY_REVERSE", "(array)", RoutineTable.SAME, call -> new Json.Items(Lists.reverse(call.items(0))));
        table.add("ARRAY_MIN", "(array)", ArrayRoutines::element, call -> extreme(call, 0));
        table.add(
                "ARRAY_MAX",
                "(array)",
                ArrayRoutines::element,
                call -> extreme(call, call.items(0).size() - 1));
        table.add(
                "FLATTEN",
                "(nested)",
                ArrayRoutines::element,
                call -> RoutineCall.array(call.items(0).stream().flatMap(inner -> inner.items().stream())));
        table.add("ZIP", "(array, array, ...)", ArrayRoutines::zippedType, ArrayRoutines::zipped);
        table.takingNulls().add("_ZIP", "(array, ...)", ArrayRoutines::zippedType, ArrayRoutines::zipped);
        table.add("_REPEATED", "(array, integer)", RoutineTable.SAME, call -> {
            if (call.whole(1) > 100_000) {
                throw ErrorCode.LIMIT_EXCEEDED.error("an element is repeated at most 100000 times");
            }
            ValueSize.require("REPEAT", call.whole(1) * call.text(0).length());
            return new Json.Items(
                    Collections.nCopies((int) call.whole(1), call.items(0).get(0)));
        });
        table.add(
                "_COUNT_UP_TO",
                "(array, element)",
                Types.INTEGER,
                call -> Each.filter(
                                call.items(0),
                                item -> Values.compare(
                                                call.key(item),
                                                call.key(call.items(1).get(0)))
                                        <= 0)
                        .size());
        table.add(
                "_SORTED_BY",
                "(array, text)",
                types -> Types.array(Types.parts(element(types)).get(0)),
                ArrayRoutines::sortedBy);
        table.add("_COMMONEST", "(array)", ArrayRoutines::element, call -> {
            Map<String, List<Json>> runs = call.items(0).stream()
                    .collect(Collectors.groupingBy(call::key, LinkedHashMap::new, Collectors.toList()));
            return runs.values().stream()
                    .max(Comparator.comparingInt(List::size))
                    .map(run -> NestedElements.read(run.get(0), call.type(), "an element"))
                    .orElse(null);
        });
    }

    /** Here NULL equals NULL. */
    private static Predicate<Json> among(RoutineCall call, int index) {
        Set<String> keys = Set.copyOf(Each.map(call.items(index), call::key));
        return item -> keys.contains(call.key(item));
    }

    private static Json distinct(RoutineCall call, List<Json> items) {
        Set<String> seen = new HashSet<>();
        return new Json.Items(Each.filter(items, item -> seen.add(call.key(item))));
    }

    private static List<Json> sorted(RoutineCall call) {
        return sorted(call.items(0), call::key, Values::compare);
    }

    private static <K> List<Json> sorted(List<Json> items, Function<Json, K> key, Comparator<K> order) {
        return items.stream()
                .map(item -> Map.entry(key.apply(item), item))
                .sorted(Map.Entry.comparingByKey(order))
                .map(Map.Entry::getValue)
                .toList();
    }

    /** NULL if any element is. */
    private static @Nullable Object extreme(RoutineCall call, int place) {
        List<Json> items = sorted(call);
        return items.isEmpty() || items.contains(Json.Leaf.NULL)
                ? null
                : NestedElements.read(items.get(place), call.type(), "an element");
    }

    private static RelDataType zippedType(List<RelDataType> arrays) {
        return Types.array(
                Types.row(Each.index(arrays.size(), index -> "f" + (index + 1)), Each.map(arrays, Types::element)));
    }

    /** The shorter arrays are made up with NULLs. */
    private static Json zipped(RoutineCall call) {
        List<List<Json>> arrays = Each.index(call.size(), call::items);
        return new Json.Items(Each.index(
                arrays.stream().mapToInt(List::size).max().orElse(0),
                place -> NestedCasts.row(
                        Types.element(call.type()),
                        Each.map(arrays, array -> place < array.size() ? array.get(place) : Json.Leaf.NULL))));
    }

    /** The first field of each row, in the order of its others. A letter for each of those is a or d, in upper case if NULLs come first. */
    private static Json sortedBy(RoutineCall call) {
        RelDataType row = call.elementType();
        String letters = call.text(1);
        Comparator<List<String>> order = Comparator.comparingInt(List::size);
        for (int index = 0; index < letters.length(); index++) {
            int key = index;
            Comparator<String> directed = "aA".indexOf(letters.charAt(key)) >= 0
                    ? Values::compare
                    : (left, right) -> Values.compare(right, left);
            boolean nullsFirst = Character.isUpperCase(letters.charAt(key));
            order = order.thenComparing(keys -> keys.get(key).isEmpty() != nullsFirst)
                    .thenComparing(keys -> keys.get(key), directed);
        }
        Function<Json, List<String>> keys = item -> Each.index(letters.length(), index -> {
            Json field = RoutineCall.fields(item, row).get(index + 1);
            return field.isNull() ? "" : SortKeys.of(field, Types.parts(row).get(index + 1));
        });
        return new Json.Items(Each.map(
                sorted(call.items(0), keys, order),
                item -> RoutineCall.fields(item, row).get(0)));
    }

    private static RelDataType element(List<RelDataType> types) {
        return Types.element(types.get(0));
    }
}
