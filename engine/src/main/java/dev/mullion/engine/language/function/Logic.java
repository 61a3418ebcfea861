package dev.mullion.engine.language.function;

import dev.mullion.plan.Constant;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexNode;

/** Conditions, and the functions that choose among values. */
final class Logic {
    static final FunctionDefinition NOT =
            FunctionDefinition.of("(boolean)", arguments -> Nodes.test(Form.NOT, arguments.condition(0)));

    static final FunctionDefinition BETWEEN = FunctionDefinition.of(
            "(value, low, high)",
            arguments -> Expressions.and(List.of(
                    compare(arguments, Form.GREATER_OR_EQUAL, 0, 1), compare(arguments, Form.LESS_OR_EQUAL, 0, 2))));

    static final FunctionDefinition IN = FunctionDefinition.of(
            "(value, candidate, ...)",
            arguments -> arguments.size() == 2
                    ? compare(arguments, Form.EQUALS, 0, 1)
                    : new Comparisons(arguments.coercion()).in(arguments.all()));

    private Logic() {}

    static void addTo(FunctionDefinition.Table table) {
        table.add("COALESCE", "(value, ...)", Logic::coalesce);
        table.add("IFNULL NVL", "(value, value)", Logic::coalesce);
        table.add("NULLIF", "(value, value)", arguments -> {
            RexNode value = arguments
                    .coercion()
                    .together(arguments.all(), arguments.name())
                    .get(0);
            return Nodes.choose(compare(arguments, Form.EQUALS, 0, 1), Nodes.nothing(value.getType()), value);
        });
        table.add(
                "IF IIF IFF",
                "(boolean, value [, value])",
                arguments -> caseWhen(
                        List.of(arguments.condition(0)),
                        List.of(arguments.get(1), arguments.size() == 3 ? arguments.get(2) : Operand.NULL),
                        arguments.coercion(),
                        arguments.name()));
        Map.of("NUM_NULLS", Form.IS_NULL, "NUM_NONNULLS", Form.IS_NOT_NULL)
                .forEach((name, test) -> table.add(
                        name,
                        "(value, ...)",
                        arguments -> IntStream.range(0, arguments.size())
                                .mapToObj(index -> Nodes.choose(
                                        Nodes.test(test, arguments.value(index)), Constant.of(1), Constant.of(0)))
                                .reduce(Nodes::sum)
                                .orElseThrow()));
        for (Form form : List.of(Form.GREATEST, Form.LEAST)) {
            table.add(form.name(), "(value, ...)", arguments -> {
                List<RexNode> values = arguments.coercion().unified(arguments.all(), arguments.name());
                RichOperands.requireOrder(values.get(0).getType(), arguments.name());
                return values.size() == 1
                        ? values.get(0)
                        : Expressions.call(form, values.get(0).getType(), values);
            });
        }
    }

    /** The results end with that of the ELSE. */
    static RexNode caseWhen(List<RexNode> conditions, List<Operand> results, Coercion coercion, String place) {
        List<RexNode> values = coercion.unified(results, place);
        List<RexNode> operands = new ArrayList<>();
        for (int index = 0; index < conditions.size(); index++) {
            operands.add(conditions.get(index));
            operands.add(values.get(index));
        }
        operands.add(values.get(conditions.size()));
        return Expressions.call(Form.CASE, values.get(0).getType(), operands);
    }

    /** AND or OR, without the terms that cannot change it. */
    static FunctionDefinition junction(Form form) {
        Optional<Object> neutral = Optional.of(form == Form.AND);
        return FunctionDefinition.of(
                "(boolean, ...)",
                arguments -> Expressions.call(
                        form,
                        Types.BOOLEAN,
                        IntStream.range(0, arguments.size())
                                .mapToObj(arguments::condition)
                                .filter(term -> !Nodes.constant(term).equals(neutral))
                                .toList()));
    }

    static FunctionDefinition comparison(Form form) {
        return FunctionDefinition.of("(value, value)", arguments -> compare(arguments, form, 0, 1));
    }

    static FunctionDefinition nullTest(Form form) {
        return FunctionDefinition.of("(value)", arguments -> Nodes.test(form, arguments.value(0)));
    }

    /** IS TRUE or IS FALSE. */
    static FunctionDefinition truthTest(boolean truth) {
        return FunctionDefinition.of("(boolean)", arguments -> {
            RexNode condition = arguments.condition(0);
            return Nodes.coalesce(truth ? condition : Nodes.test(Form.NOT, condition), Constant.of(false));
        });
    }

    static FunctionDefinition negated(FunctionDefinition test) {
        return FunctionDefinition.of(
                test.signature(),
                arguments -> Nodes.test(
                        Form.NOT, arguments.coercion().value(test.body().apply(arguments))));
    }

    private static RexNode compare(Arguments arguments, Form form, int left, int right) {
        return new Comparisons(arguments.coercion())
                .compare(form, arguments.get(left), arguments.get(right), arguments.name());
    }

    private static RexNode coalesce(Arguments arguments) {
        return Nodes.coalesce(
                arguments.coercion().unified(arguments.all(), arguments.name()).toArray(RexNode[]::new));
    }
}
