package dev.mullion.engine.value.routine;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import com.google.common.primitives.Ints;
import dev.mullion.engine.value.Json;
import dev.mullion.engine.value.NestedCasts;
import dev.mullion.engine.value.NestedElements;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;

/** The functions that make, change and take apart JSON. */
final class JsonRoutines {
    private static final RelDataType MEMBERS =
            Types.array(Types.row(List.of("key", "value"), List.of(Types.TEXT, Types.TEXT)));

    private JsonRoutines() {}

    static void addTo(RoutineTable table) {
        making(table.inZone());
        table.add("JSON_TYPEOF JSONB_TYPEOF", "(json)", Types.TEXT, call -> typeOf(call.json(0)));
        table.add("JSON_STRIP_NULLS JSONB_STRIP_NULLS", "(json)", Types.JSON, call -> withoutNulls(call.json(0)));
        table.add(
                "JSONB_SET",
                "(json, texts, json [, boolean])",
                Types.JSON,
                call -> changed(
                        call.json(0),
                        path(call),
                        old -> old.isPresent() || !call.has(3) || call.value(3).equals(true)
                                ? Optional.of(call.json(2))
                                : old));
        table.add("_JSON_AT", "(json, texts)", Types.JSON, call -> {
            Optional<Json> found = Optional.of(call.json(0));
            for (Json step : call.items(1)) {
                found = found.filter(_value -> !step.isNull()).flatMap(value -> part(value, step.text()));
            }
            return found.orElse(null);
        });
        table.add(
                "_JSON_WITHOUT_PATH",
                "(json, texts)",
                Types.JSON,
                call -> changed(call.json(0), path(call), _old -> Optional.empty()));
        table.add(
                "_JSON_WITHOUT_KEYS",
                "(json, texts)",
                Types.JSON,
                call -> call.json(0) instanceof Json.Items array
                        ? new Json.Items(Each.filter(
                                array.items(), item -> !call.items(1).contains(item)))
                        : new Json.Members(Maps.filterKeys(
                                call.json(0).members(), key -> !path(call).contains(key))));
        table.add("_JSON_JOINED", "(json, json)", Types.JSON, call -> joined(call.json(0), call.json(1)));
        table.add("JSONB_EXISTS", "(json, text)", Types.BOOLEAN, call -> has(call.json(0), call.text(1)));
        table.add(
                "JSONB_EXISTS_ANY",
                "(json, texts)",
                Types.BOOLEAN,
                call -> path(call).stream().anyMatch(key -> has(call.json(0), key)));
        table.add(
                "JSONB_EXISTS_ALL",
                "(json, texts)",
                Types.BOOLEAN,
                call -> path(call).stream().allMatch(key -> has(call.json(0), key)));
        table.add(
                "_JSON_SIZE",
                "(json)",
                Types.INTEGER,
                call -> call.json(0) instanceof Json.Members object
                        ? object.members().size()
                        : call.json(0) instanceof Json.Items array
                                ? array.items().size()
                                : 0);
        // Parts travel as their text, since in an array JSON's null would be taken for SQL's.
        table.add("_JSON_ITEMS", "(json)", RoutineTable.TEXTS, call -> {
            if (!(call.json(0) instanceof Json.Items array)) {
                throw NestedElements.misfit("an array was expected, and the value is", call.json(0), "one");
            }
            return new Json.Items(Each.map(array.items(), item -> RoutineCall.string(item.compact())));
        });
        table.add(
                "_JSON_KEYS",
                "(json)",
                RoutineTable.TEXTS,
                call -> RoutineCall.array(
                        call.json(0).members().keySet().stream().map(RoutineCall::string)));
        table.add(
                "_JSON_MEMBERS",
                "(json)",
                MEMBERS,
                call -> RoutineCall.array(call.json(0).members().entrySet().stream()
                        .map(member -> NestedCasts.row(
                                Types.element(MEMBERS),
                                List.of(
                                        RoutineCall.string(member.getKey()),
                                        RoutineCall.string(member.getValue().compact()))))));
    }

    private static void making(RoutineTable table) {
        table.add("TO_JSON TO_JSONB ROW_TO_JSON ARRAY_TO_JSON", "(value)", Types.JSON, call -> of(call, 0));
        table.takingNulls()
                .add(
                        "JSON_BUILD_ARRAY JSONB_BUILD_ARRAY",
                        "() or (value, ...)",
                        Types.JSON,
                        call -> new Json.Items(Each.index(call.size(), index -> of(call, index))));
        table.takingNulls()
                .add(
                        "JSON_BUILD_OBJECT JSONB_BUILD_OBJECT",
                        "() or (value, value, ...)",
                        Types.JSON,
                        call -> object(Lists.partition(Each.index(call.size(), index -> of(call, index)), 2)));
        table.add(
                "_JSON_OF_PAIRS",
                "(pairs)",
                Types.JSON,
                call -> object(Each.map(of(call, 0).items(), pair -> RoutineCall.fields(pair, call.elementType()))));
    }

    private static Json of(RoutineCall call, int index) {
        return of(call.json(index), call.types().get(index), call.zone());
    }

    /** A value as PostgreSQL's JSON has it, from the JSON that carries it. */
    private static Json of(Json value, RelDataType type, ZoneId zone) {
        Kind kind = Kind.of(type);
        if (value.isNull() || kind == Kind.JSON) {
            return value;
        }
        if (kind == Kind.ARRAY) {
            return new Json.Items(Each.map(value.items(), item -> of(item, Types.element(type), zone)));
        }
        if (kind == Kind.MAP) {
            return new Json.Members(Maps.transformValues(
                    value.members(), entry -> of(entry, Types.parts(type).get(1), zone)));
        }
        if (kind == Kind.ROW) {
            return NestedCasts.row(
                    type,
                    Streams.zip(
                                    RoutineCall.fields(value, type).stream(),
                                    Types.parts(type).stream(),
                                    (field, part) -> of(field, part, zone))
                            .toList());
        }
        if (kind == Kind.BOOLEAN || !(value instanceof Json.Leaf leaf)) {
            return value;
        }
        String text = PostgreSqlText.of(value, type, zone);
        return new Json.Leaf(
                leaf.token(),
                kind == Kind.TIMESTAMP || kind == Kind.INSTANT
                        ? text.replace(' ', 'T').replaceFirst("(:\\d\\d(?:\\.\\d+)?[+-]\\d\\d)$", "$1:00")
                        : text);
    }

    private static Json object(List<List<Json>> pairs) {
        Map<String, Json> members = new LinkedHashMap<>();
        for (List<Json> pair : pairs) {
            if (pair.size() < 2 || pair.get(0).isNull()) {
                throw RoutineCall.invalid("an object is made of keys that are not NULL, each with a value");
            }
            members.put(pair.get(0).text(), pair.get(1));
        }
        return new Json.Members(members);
    }

    private static String typeOf(Json value) {
        if (!(value instanceof Json.Leaf leaf)) {
            return value instanceof Json.Items ? "array" : "object";
        }
        return leaf.isString()
                ? "string"
                : leaf.isNull() ? "null" : leaf.token().isBoolean() ? "boolean" : "number";
    }

    private static Json withoutNulls(Json value) {
        if (value instanceof Json.Members object) {
            return new Json.Members(Maps.transformValues(
                    Maps.filterValues(object.members(), member -> !member.isNull()), JsonRoutines::withoutNulls));
        }
        return value instanceof Json.Items
                ? new Json.Items(Each.map(value.items(), JsonRoutines::withoutNulls))
                : value;
    }

    private static List<String> path(RoutineCall call) {
        return call.items(1).stream()
                .filter(step -> !step.isNull())
                .map(Json::text)
                .toList();
    }

    private static boolean has(Json value, String key) {
        return value instanceof Json.Members object
                ? object.members().containsKey(key)
                : value.items().contains(Json.Leaf.string(key));
    }

    private static Optional<Json> part(Json value, String step) {
        if (value instanceof Json.Members object) {
            return Optional.ofNullable(object.members().get(step));
        }
        return Optional.ofNullable(Ints.tryParse(step))
                .filter(_index -> value instanceof Json.Items)
                .map(index -> index < 0 ? index + value.items().size() : index)
                .filter(index -> index >= 0 && index < value.items().size())
                .map(value.items()::get);
    }

    /** The value with what the function makes of the part at a path's end. It stays as it is if the path breaks off earlier. */
    private static Json changed(Json value, List<String> path, UnaryOperator<Optional<Json>> change) {
        if (path.isEmpty() || value instanceof Json.Leaf) {
            return value;
        }
        String step = path.get(0);
        Optional<Json> old = part(value, step);
        Optional<Json> next = path.size() == 1
                ? change.apply(old)
                : old.map(inner -> changed(inner, path.subList(1, path.size()), change));
        if (value instanceof Json.Members object) {
            Map<String, Json> members = new LinkedHashMap<>(object.members());
            members.compute(step, (_key, _old) -> next.orElse(null));
            return new Json.Members(members);
        }
        List<Json> items = new ArrayList<>(value.items());
        int index = Integer.parseInt(step);
        int place = Math.max(0, Math.min(items.size(), index < 0 ? index + items.size() : index));
        old.ifPresent(_old -> items.remove(place));
        next.ifPresent(item -> items.add(place, item));
        return new Json.Items(items);
    }

    private static Json joined(Json left, Json right) {
        if (left instanceof Json.Members && right instanceof Json.Members) {
            Map<String, Json> members = new LinkedHashMap<>(left.members());
            members.putAll(right.members());
            return new Json.Members(members);
        }
        return RoutineCall.array(Stream.of(left, right)
                .flatMap(side -> side instanceof Json.Items ? side.items().stream() : Stream.of(side)));
    }
}
