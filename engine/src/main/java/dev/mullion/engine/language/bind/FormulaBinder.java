package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.language.function.Compatibility;
import dev.mullion.engine.language.function.Functions;
import dev.mullion.engine.language.function.Operand;
import dev.mullion.engine.language.function.Operator;
import dev.mullion.engine.language.parse.Extension;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Each;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlNode;

/** Binds a call by name, or an operator, as the first {@link Formula} that fits it, or else as {@link Functions} has it. */
record FormulaBinder(ExpressionBinder caller) {
    /** One argument of a call: a value or a lambda, perhaps with its parameter's name. */
    record Argument(Optional<Name> name, Operand value, Optional<Extension.Lambda> lambda) {
        static Argument of(Operand value) {
            return new Argument(Optional.empty(), value, Optional.empty());
        }
    }

    /**
     * The use of a formula whose body is being bound.
     *
     * @param compatibility the caller's
     * @param clauses those of an aggregate's call
     */
    record Expansion(
            ExpressionBinder caller,
            Compatibility compatibility,
            Map<String, Extension.Lambda> lambdas,
            Optional<AggregateClauses> clauses) {}

    Operand call(String name, Operand... operands) {
        return call(name, Stream.of(operands).map(Argument::of).toList());
    }

    Operand call(String name, List<Argument> arguments) {
        List<Formula> formulas = Formula.named(name, Formula.Sort.FUNCTION, caller.functions());
        return first(name, formulas, arguments, Optional.empty()).orElseGet(() -> {
            boolean plain = arguments.stream()
                    .allMatch(argument ->
                            argument.name().isEmpty() && argument.lambda().isEmpty());
            if (plain && caller.functions().has(name)) {
                return caller.functions().call(name, Each.map(arguments, Argument::value));
            }
            throw formulas.isEmpty()
                    ? ErrorCode.INVALID_ARGUMENT.error(name + " takes no lambda and no argument by name")
                    : mismatch(name, formulas, Each.map(arguments, Argument::value));
        });
    }

    Operand apply(Operator operator, List<Operand> operands) {
        return first(
                        operator.symbol(),
                        Formula.named(operator.name(), Formula.Sort.OPERATOR, caller.functions()),
                        Each.map(operands, Argument::of),
                        Optional.empty())
                .orElseGet(() -> caller.functions().apply(operator, operands));
    }

    /** Empty if the name has no formula that fits, but is an aggregate by itself. */
    Optional<Operand> aggregate(String name, List<Operand> operands, AggregateClauses clauses) {
        List<Formula> formulas = Formula.named(name, Formula.Sort.AGGREGATE, caller.functions());
        Optional<Operand> found = first(name, formulas, Each.map(operands, Argument::of), Optional.of(clauses));
        if (found.isEmpty() && Aggregates.function(name).isEmpty()) {
            throw mismatch(name, formulas, operands);
        }
        return found;
    }

    /** In a formula's body, the call of a lambda that it was given. That sees the names of the place where it is written. */
    Operand lambda(Expansion expansion, Extension.Lambda lambda, List<Operand> operands) {
        if (lambda.parameters().size() != operands.size()) {
            throw ErrorCode.INVALID_ARGUMENT.error(
                    "this lambda needs " + BindErrors.count(operands.size(), "parameter"));
        }
        List<NamedExpression> values = Each.index(
                operands.size(), index -> value(lambda.parameters().get(index).text(), operands.get(index)));
        Environment written = expansion
                .caller()
                .environment()
                .within(expansion.caller().scope())
                .usedFrom(caller.environment());
        return written.binding()
                .under(
                        expansion.compatibility(),
                        () -> new ExpressionBinder(ColumnScope.ofValues(written, values), "a lambda")
                                .bind(lambda.body()));
    }

    private static MullionException mismatch(String name, List<Formula> formulas, List<Operand> operands) {
        return Functions.mismatch(
                name,
                formulas.stream().map(Formula::signature).distinct().collect(Collectors.joining(" or ")),
                operands);
    }

    private Optional<Operand> first(
            String name, List<Formula> formulas, List<Argument> arguments, Optional<AggregateClauses> clauses) {
        for (Formula formula : formulas) {
            Optional<Operand> result =
                    assigned(formula.parameters(), arguments).flatMap(given -> expanded(name, formula, given, clauses));
            if (result.isPresent()) {
                return result;
            }
        }
        return Optional.empty();
    }

    /** The argument of each parameter that has one; empty if they cannot be paired. */
    private Optional<Map<Formula.Parameter, Argument>> assigned(
            List<Formula.Parameter> parameters, List<Argument> arguments) {
        Map<Formula.Parameter, Argument> given = new LinkedHashMap<>();
        for (int index = 0; index < arguments.size(); index++) {
            Argument argument = arguments.get(index);
            List<Formula.Parameter> meant = argument.name().isPresent()
                    ? argument.name().get().matches(parameters, Formula.Parameter::name)
                    : parameters.stream().skip(index).toList();
            if (meant.isEmpty()
                    || meant.get(0).isLambda() != argument.lambda().isPresent()
                    || given.put(meant.get(0), argument) != null) {
                return Optional.empty();
            }
            if (meant.get(0).gathers()) {
                given.put(
                        meant.get(0),
                        Argument.of(caller.functions()
                                .apply(
                                        Operator.ARRAY,
                                        Each.map(arguments.subList(index, arguments.size()), Argument::value))));
                break;
            }
        }
        return Optional.of(given)
                .filter(_given -> parameters.stream()
                        .allMatch(each ->
                                given.containsKey(each) || each.otherwise().isPresent()));
    }

    private Optional<Operand> expanded(
            String name, Formula formula, Map<Formula.Parameter, Argument> given, Optional<AggregateClauses> clauses) {
        List<Formula.Parameter> valued = Each.filter(given.keySet(), each -> !each.isLambda());
        List<Operand> operands = given.values().stream()
                .filter(each -> each.lambda().isEmpty())
                .map(Argument::value)
                .toList();
        return caller.functions()
                .read(name, Each.map(valued, each -> each.gathers() ? "array" : each.word()), operands)
                .map(read -> {
                    Map<String, Extension.Lambda> lambdas = new HashMap<>();
                    given.forEach((parameter, argument) ->
                            argument.lambda().ifPresent(lambda -> lambdas.put(parameter.name(), lambda)));
                    List<NamedExpression> values = new ArrayList<>(Each.index(
                            valued.size(), index -> value(valued.get(index).name(), read.get(index))));
                    Environment inside = caller.environment()
                            .forFormula(new Expansion(caller, caller.functions().compatibility(), lambdas, clauses));
                    for (Formula.Parameter absent :
                            Each.filter(formula.parameters(), each -> !given.containsKey(each))) {
                        values.add(value(
                                absent.name(),
                                bind(absent.otherwise().orElseThrow().get(), inside, values)));
                    }
                    return bind(formula.body().get(), inside, values);
                });
    }

    /** A position in a formula would mislead as one in the statement. */
    private Operand bind(SqlNode expression, Environment inside, List<NamedExpression> values) {
        try {
            return inside.binding()
                    .under(
                            Compatibility.MULLION,
                            () -> new ExpressionBinder(
                                            ColumnScope.ofValues(inside, values),
                                            caller.place().withoutNames())
                                    .bind(expression));
        } catch (MullionException failure) {
            throw failure.code().causedBy(failure.getCause(), failure.detail());
        }
    }

    private NamedExpression value(String name, Operand operand) {
        return new NamedExpression(
                name,
                caller.functions().value(operand),
                Optional.of(operand).filter(each -> !(each instanceof Operand.Typed)));
    }
}
