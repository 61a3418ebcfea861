package dev.mullion.engine.value.routine;

import com.google.common.collect.Maps;
import dev.mullion.engine.value.Json;
import dev.mullion.engine.value.NestedCasts;
import dev.mullion.engine.value.NestedElements;
import dev.mullion.plan.type.Types;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;

/** The functions of maps. */
final class MapRoutines {
    private static final NestedCasts CASTS = new NestedCasts(ZoneOffset.UTC);

    private MapRoutines() {}

    static void addTo(RoutineTable table) {
        table.add(
                "MAP_ENTRIES",
                "(map)",
                types -> Types.array(Types.row(List.of("key", "value"), Types.parts(types.get(0)))),
                call -> RoutineCall.array(call.json(0).members().entrySet().stream()
                        .map(entry -> NestedCasts.row(
                                Types.element(call.type()),
                                List.of(
                                        CASTS.part(
                                                entry.getKey(),
                                                Types.parts(call.types().get(0)).get(0)),
                                        entry.getValue())))));
        table.add(
                "MAP_FROM_ENTRIES",
                "(pairs)",
                types -> mapType(types, UnaryOperator.identity()),
                call -> fromPairs(call, values -> {
                    if (values.size() > 1) {
                        throw RoutineCall.invalid("a map cannot have a key twice");
                    }
                    return values.get(0);
                }));
        table.add(
                "_MAP_OF_FIRSTS",
                "(pairs)",
                types -> mapType(types, UnaryOperator.identity()),
                call -> fromPairs(call, values -> values.get(0)));
        table.add(
                "MULTIMAP_FROM_ENTRIES",
                "(pairs)",
                types -> mapType(types, Types::array),
                call -> fromPairs(call, Json.Items::new));
        table.add("MAP_CONCAT", "(map, alike, ...)", RoutineTable.SAME, call -> {
            Map<String, Json> entries = new LinkedHashMap<>();
            IntStream.range(0, call.size())
                    .forEach(index -> entries.putAll(call.json(index).members()));
            return new Json.Members(entries);
        });
        table.add(
                "ARRAY_HISTOGRAM",
                "(array)",
                types -> Types.map(Types.element(types.get(0)), Types.BIGINT),
                call -> new Json.Members(call.items(0).stream()
                        .filter(item -> !item.isNull())
                        .collect(Collectors.groupingBy(
                                Json::text,
                                LinkedHashMap::new,
                                Collectors.collectingAndThen(
                                        Collectors.counting(), count -> NestedElements.write(count, Types.BIGINT))))));
    }

    private static RelDataType mapType(List<RelDataType> operands, UnaryOperator<RelDataType> value) {
        List<RelDataType> pair = Types.parts(Types.element(operands.get(0)));
        return Types.map(pair.get(0), value.apply(pair.get(1)));
    }

    /** The function makes one value of all those that a key has. */
    private static Json fromPairs(RoutineCall call, Function<List<Json>, Json> merged) {
        Map<String, List<Json>> entries = new LinkedHashMap<>();
        for (Json item : call.items(0)) {
            List<Json> pair = RoutineCall.fields(item, call.elementType());
            if (pair.get(0).isNull()) {
                throw RoutineCall.invalid("a map's key cannot be NULL");
            }
            entries.computeIfAbsent(pair.get(0).text(), _key -> new ArrayList<>())
                    .add(pair.get(1));
        }
        return new Json.Members(Maps.transformValues(entries, merged::apply));
    }
}
