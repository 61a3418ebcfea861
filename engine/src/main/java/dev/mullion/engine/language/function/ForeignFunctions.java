package dev.mullion.engine.language.function;

import dev.mullion.engine.value.Moments;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexNode;

/** The functions that PostgreSQL or Trino has otherwise than Mullion, as far as no formula can say how. */
final class ForeignFunctions {
    private static final Map<String, String> TRINO_FIELDS = Map.of(
            "dow",
            "isodow",
            "day_of_week",
            "isodow",
            "day_of_month",
            "day",
            "day_of_year",
            "doy",
            "year_of_week",
            "isoyear",
            "yow",
            "isoyear");
    private static final Pattern OFFSET = Pattern.compile("T.*(Z|[+-]\\d\\d(?::?\\d\\d)?)$");

    private ForeignFunctions() {}

    static Map<String, FunctionDefinition> postgreSql(Map<String, FunctionDefinition> own) {
        FunctionDefinition.Table table = new FunctionDefinition.Table();
        FunctionDefinition extract = Objects.requireNonNull(own.get("EXTRACT"));
        table.add("EXTRACT", extract.signature(), arguments -> Coercion.asDecimal(result(extract, arguments)));
        table.add("DATE_PART", extract.signature(), arguments -> Nodes.cast(result(extract, arguments), Types.DOUBLE));
        table.add(
                "CONCAT",
                "(value, ...)",
                arguments -> Nodes.concat(Each.index(
                        arguments.size(), index -> Nodes.coalesce(output(arguments, index), Constant.of("")))));
        FunctionDefinition joined = Objects.requireNonNull(own.get("CONCAT_WS"));
        table.add(
                "CONCAT_WS",
                joined.signature(),
                arguments -> result(
                        joined,
                        arguments.with(Each.index(arguments.size(), index -> Operand.of(output(arguments, index))))));
        table.add("FORMAT", FunctionDefinition.routine("_POSTGRESQL_FORMAT"));
        return table.build();
    }

    static Map<String, FunctionDefinition> trino(Map<String, FunctionDefinition> own) {
        FunctionDefinition.Table table = new FunctionDefinition.Table();
        FunctionDefinition extract = Objects.requireNonNull(own.get("EXTRACT"));
        table.add("EXTRACT", extract.signature(), arguments -> {
            String field = arguments.setting(0, "field", "day").toLowerCase(Locale.ROOT);
            boolean second = field.equals("second");
            RexNode value = result(
                    extract,
                    arguments.with(List.of(
                            new Operand.Text(second ? "microsecond" : TRINO_FIELDS.getOrDefault(field, field)),
                            arguments.get(1))));
            return second ? Nodes.with(Scalar.DIVIDE, value, Moments.SECOND) : value;
        });
        for (String name : List.of("GREATEST", "LEAST")) {
            table.add(name, "(value, ...)", arguments -> {
                RexNode extreme = result(Objects.requireNonNull(own.get(name)), arguments);
                return Expressions.where(
                        Expressions.and(Each.index(
                                arguments.size(), index -> Nodes.test(Form.IS_NOT_NULL, arguments.value(index)))),
                        extreme);
            });
        }
        table.add(
                "CONCAT",
                new FunctionDefinition(
                        "(value, ...)",
                        arguments -> IntStream.range(0, arguments.size())
                                        .anyMatch(index -> arguments.is(index, NestedFunctions::isArray))
                                ? arguments.all().stream()
                                        .reduce((left, right) -> joinedArrays(arguments.with(List.of(left, right))))
                                        .orElseThrow()
                                : TextFunctions.CONCAT.body().apply(arguments)));
        table.add("FORMAT", FunctionDefinition.routine("_TRINO_FORMAT"));
        table.add("FROM_ISO8601_TIMESTAMP", "(text)", arguments -> {
            RexNode instant = Nodes.routine("_FROM_ISO8601", arguments.zone(), List.of(arguments.text(0)));
            return Nodes.constant(arguments.text(0))
                    .flatMap(text -> OFFSET.matcher((String) text).results().findFirst())
                    .map(offset -> arguments.zone().labelled(instant, ZoneConversions.named(offset.group(1))))
                    .orElseGet(() ->
                            Nodes.routine(FormulaParts.IN_OWN_ZONE, arguments.zone(), List.of(arguments.text(0))));
        });
        table.add(
                "DATE_PARSE",
                "(text, pattern)",
                arguments -> ZoneConversions.UTC.toLocal(Nodes.routine(
                        "_PARSE_DATETIME",
                        ZoneConversions.UTC,
                        List.of(arguments.text(0), Constant.of(TimeFormats.asJoda(arguments, 1))))));
        return table.build();
    }

    private static Operand joinedArrays(Arguments two) {
        RexNode joined = result(NestedFunctions.CONCAT, two);
        return Operand.of(Expressions.where(
                Expressions.and(Each.index(2, index -> Nodes.test(Form.IS_NOT_NULL, two.value(index)))), joined));
    }

    /** As a value is shown, which for a boolean and an address is not as it is cast. */
    private static RexNode output(Arguments arguments, int index) {
        return arguments.is(index, Types.BOOLEAN::equals)
                ? Nodes.like(Scalar.LEFT, arguments.shown(index), Constant.of(1))
                : arguments.is(index, Types.INET::equals) ? arguments.text(index) : arguments.shown(index);
    }

    private static RexNode result(FunctionDefinition function, Arguments arguments) {
        return arguments.coercion().value(function.body().apply(arguments));
    }
}
