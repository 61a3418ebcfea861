package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.language.function.Operand;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.type.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.calcite.rex.RexNode;

/** The functions over many rows by the names that users write. Those that no plan has are written in terms of one. */
final class Aggregates {
    private record Definition(
            Aggregation function, int least, int most, Function<AggregateArguments, List<RexNode>> arguments) {}

    private static final Map<String, Definition> BY_NAME = new TreeMap<>();

    static {
        one("MIN MAX", call -> call.ordered(0));
        one("COUNT GROUPING FIRST_VALUE LAST_VALUE ANY_VALUE=MIN APPROX_COUNT_DISTINCT=COUNT", call -> call.value(0));
        one("COUNT_IF=COUNT COUNTIF=COUNT", call -> Expressions.where(call.condition(0), Constant.of(1)));
        one("SUM", call -> call.functions().fitting().addend(call.summed(0)));
        add("AVG", 1, 1, call -> call.functions().fitting().averaged(call.summed(0)));
        one("BOOL_AND=MIN EVERY=MIN LOGICAL_AND=MIN BOOL_OR=MAX LOGICAL_OR=MAX", call -> call.condition(0));
        one("BIT_AND BIT_OR BIT_XOR", call -> call.bits(0));
        one("VAR_POP VAR_SAMP VARIANCE=VAR_SAMP STDDEV_POP STDDEV_SAMP STDDEV=STDDEV_SAMP", call -> call.floating(0));
        add("COVAR_POP COVAR_SAMP CORR", 2, 2, call -> List.of(call.floating(0), call.floating(1)));
        one("RANGE", call -> call.wide(0));
        add("EWMA EWMVAR", 2, 2, call -> List.of(call.floating(0), call.alpha(1)));
        add("MEDIAN=QUANTILE", 1, 1, call -> List.of(call.floating(0), Constant.of(0.5, Types.DOUBLE)));
        add(
                "QUANTILE_CONT=QUANTILE PERCENTILE_CONT=QUANTILE",
                2,
                2,
                call -> List.of(call.floating(0), call.fraction(1, false)));
        one("COLLECT ARRAY_AGG=COLLECT", call -> call.element(0));
        add("ARRAY_CONCAT_AGG=CONCAT_ARRAYS", 1, 1, call -> List.of(call.array(0), ListAggregates.NO_LIMIT));
        RexNode all = ListAggregates.EVERY_ROW;
        add("APPROX_QUANTILES=QUANTILES", 2, 2, call -> List.of(all, call.orderedElement(0), call.parts(1)));
        add("APPROX_TOP_COUNT=TOP_COUNT", 2, 2, call -> List.of(all, call.element(0), call.parts(1)));
        add("APPROX_TOP_SUM=TOP_SUM", 3, 3, call -> List.of(all, call.element(0), call.weight(1), call.parts(2)));
        add("STRING_AGG GROUP_CONCAT=STRING_AGG", 1, 2, call -> List.of(call.text(0), call.separator(1, ",")));
        add("LISTAGG=STRING_AGG", 1, 2, call -> List.of(call.text(0), call.separator(1, "")));
        add("ARGMAX=ARG_MAX ARGMIN=ARG_MIN", 2, 2, call -> List.of(call.ordered(0), call.value(1)));
        add("MAX_BY=ARG_MAX MIN_BY=ARG_MIN", 2, 2, call -> List.of(call.ordered(1), call.value(0)));
        add("ROW_NUMBER RANK DENSE_RANK PERCENT_RANK CUME_DIST", 0, 0, call -> List.of());
        one("NTILE", call -> call.count(0, 1, "the number of tiles"));
        add("LAG LEAD", 1, 3, AggregateArguments::shifted);
        add("NTH_VALUE", 2, 2, call -> List.of(call.value(0), call.position()));
    }

    private Aggregates() {}

    static Set<String> names() {
        return Collections.unmodifiableSet(BY_NAME.keySet());
    }

    /** The function that a name, in any case, is computed with; empty if it is not a function over many rows. */
    static Optional<Aggregation> function(String name) {
        return Optional.ofNullable(BY_NAME.get(name.toUpperCase(Locale.ROOT))).map(Definition::function);
    }

    /** Types a call of a name, in upper case, that {@link #function} knows. */
    static Aggregate call(Binding binding, String name, List<Operand> operands) {
        Definition defined = Objects.requireNonNull(BY_NAME.get(name));
        if (operands.size() < defined.least || operands.size() > defined.most) {
            String least = defined.least == defined.most ? "" : defined.least + " to ";
            throw ErrorCode.INVALID_ARGUMENT.error(
                    name + " takes " + least + BindErrors.count(defined.most, "argument") + ", not " + operands.size());
        }
        List<RexNode> arguments = defined.arguments.apply(new AggregateArguments(binding, name, operands));
        if ((defined.function == Aggregation.LAG || defined.function == Aggregation.LEAD)
                && Constant.is(arguments.get(1))
                && Constant.value(arguments.get(1)) instanceof Integer offset
                && offset < 0) {
            List<RexNode> forward = new ArrayList<>(arguments);
            forward.set(1, Constant.of(-offset));
            return new Aggregate(
                    defined.function == Aggregation.LAG ? Aggregation.LEAD : Aggregation.LAG,
                    forward,
                    false,
                    List.of());
        }
        return new Aggregate(defined.function, arguments, name.equals("APPROX_COUNT_DISTINCT"), List.of());
    }

    private static void one(String names, Function<AggregateArguments, RexNode> argument) {
        add(names, 1, 1, argument.andThen(List::of));
    }

    /** Spaces set the names apart. One that is not that of its function has it after an equals sign. */
    private static void add(String names, int least, int most, Function<AggregateArguments, List<RexNode>> arguments) {
        for (String name : names.split(" ", -1)) {
            Aggregation function = Aggregation.valueOf(name.replaceFirst(".*=", ""));
            BY_NAME.put(name.replaceFirst("=.*", ""), new Definition(function, least, most, arguments));
        }
    }
}
