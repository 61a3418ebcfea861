package dev.mullion.engine.language.function;

import dev.mullion.engine.value.TextValues;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.JsonPath;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;

/** Access to JSON, and to the text of an array, a row or a map as JSON. */
final class JsonFunctions {
    private static final Pattern STEP = Pattern.compile(
            "\\G(?:\\.([^.\\[\\]\"*\\s]+)|\\.\"([^\"]*)\"|\\[\"([^\"]*)\"]|\\['([^']*)']|\\[#?(-?\\d{1,9})])");

    static final FunctionDefinition GET = FunctionDefinition.of(
            "(json, key or index or path)", arguments -> query(arguments.json(0), step(arguments, 1)));
    static final FunctionDefinition GET_TEXT = FunctionDefinition.of(
            "(json, key or index or path)", arguments -> text(arguments.json(0), step(arguments, 1)));

    private JsonFunctions() {}

    static void addTo(FunctionDefinition.Table table) {
        table.add(
                "JSON_VALUE JSON_EXTRACT_SCALAR",
                "(json, path)",
                arguments -> at(Scalar.JSON_VALUE, Types.TEXT, arguments.json(0), path(arguments)));
        table.add("JSON_QUERY JSON_EXTRACT", "(json, path)", arguments -> query(arguments.json(0), path(arguments)));
        table.add("JSON_EXTRACT_STRING", "(json, path)", arguments -> text(arguments.json(0), path(arguments)));
        table.add(
                "JSON_EXTRACT_PATH JSONB_EXTRACT_PATH",
                "(json, key or index, ...)",
                arguments -> query(arguments.json(0), steps(arguments)));
        table.add(
                "JSON_EXTRACT_PATH_TEXT JSONB_EXTRACT_PATH_TEXT",
                "(json, key or index, ...)",
                arguments -> text(arguments.json(0), steps(arguments)));
        table.add(
                "JSON_EXISTS",
                "(json, path)",
                arguments -> Nodes.choose(
                        Nodes.test(Form.IS_NULL, arguments.json(0)),
                        Nodes.nothing(Types.BOOLEAN),
                        Nodes.test(Form.IS_NOT_NULL, query(arguments.json(0), path(arguments)))));
        table.add(
                "JSON_ARRAY_LENGTH JSONB_ARRAY_LENGTH",
                "(json [, path])",
                arguments -> Nodes.call(
                        Scalar.JSON_ARRAY_LENGTH,
                        Types.INTEGER,
                        arguments.size() == 1 ? arguments.json(0) : query(arguments.json(0), path(arguments))));
        table.add("JSON_VALID", "(text)", arguments -> Nodes.call(Scalar.JSON_VALID, Types.BOOLEAN, arguments.json(0)));
    }

    /** What a cast of JSON reads: a scalar's text, and an array or object as it is, so that the cast fails on it. */
    static RexNode scalarText(RexNode json) {
        return text(json, "$");
    }

    /** A scalar as its text, an array or object as JSON text, and null as NULL. */
    static RexNode text(RexNode json, String path) {
        return at(Scalar.JSON_TEXT, Types.TEXT, json, path);
    }

    /** The same for the value as a whole, with an array or object as PostgreSQL's jsonb spells it. */
    static RexNode jsonbText(RexNode json) {
        return at(Scalar.JSONB_TEXT, Types.TEXT, json, "$");
    }

    private static RexNode query(RexNode json, String path) {
        return at(Scalar.JSON_QUERY, Types.JSON, json, path);
    }

    /** A chain of steps becomes one path, so that the document is parsed once. */
    private static RexNode at(Scalar function, RelDataType type, RexNode json, String path) {
        if (Expressions.is(json, Scalar.JSON_QUERY)) {
            List<RexNode> inner = Expressions.operands(json);
            return at(function, type, inner.get(0), Constant.value(inner.get(1)) + path.substring(1));
        }
        return Nodes.call(function, type, json, Constant.of(path));
    }

    private static String step(Arguments arguments, int place) {
        if (arguments.is(place, Types::isNumber)) {
            return "$" + JsonPath.index(arguments.integerSetting(place, "index"));
        }
        String key = arguments.setting(place, "key", "$");
        return key.matches("(?s)\\$(?:[.\\[].*)?") ? path(key, arguments) : "$" + JsonPath.key(key);
    }

    private static String steps(Arguments arguments) {
        return IntStream.range(1, arguments.size())
                .mapToObj(place -> {
                    if (arguments.is(place, Types::isNumber)) {
                        return JsonPath.index(arguments.integerSetting(place, "index"));
                    }
                    return JsonPath.key(arguments.setting(place, "key", "key"));
                })
                .collect(Collectors.joining("", "$", ""));
    }

    private static String path(Arguments arguments) {
        return path(arguments.setting(1, "path", "$").replaceFirst("^lax +", ""), arguments);
    }

    private static String path(String written, Arguments arguments) {
        StringBuilder path = new StringBuilder("$");
        String steps = written.startsWith("$") ? written.substring(1) : "";
        Matcher step = STEP.matcher(steps);
        int end = 0;
        while (step.find()) {
            end = step.end();
            path.append(IntStream.rangeClosed(1, 4)
                    .mapToObj(step::group)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .map(JsonPath::key)
                    .orElseGet(() -> JsonPath.index(Integer.parseInt(step.group(5)))));
        }
        if (end != written.length() - 1 || !written.startsWith("$")) {
            throw arguments.invalid(
                    "takes a path of keys and indexes such as '$.items[0].name', not " + TextValues.shown(written));
        }
        return path.toString();
    }
}
