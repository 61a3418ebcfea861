package dev.mullion.engine.language.bind;

import dev.mullion.engine.language.function.Compatibility;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/**
 * What is written with a call over many rows, apart from its arguments.
 *
 * @param nulls IGNORE_NULLS or RESPECT_NULLS, if either was written
 * @param over puts a call in the window, if there is one
 */
record AggregateClauses(
        boolean distinct,
        Optional<SqlKind> nulls,
        List<SortTerm> order,
        Optional<RexNode> filter,
        Optional<Function<Aggregate, Window>> over) {
    /** Those of a call whose arguments the binder binds. In a formula, they add to those of the formula's own call. */
    static AggregateClauses of(CallSyntax call, ExpressionBinder binder) {
        Binding binding = binder.environment().binding();
        Compatibility compatibility = binder.environment().compatibility();
        AggregateClauses own = new AggregateClauses(
                call.isDistinct(),
                call.nulls(),
                Each.map(call.order(), binder::sortTerm),
                call.filter().map(binder.part("FILTER", ExpressionPlace.Allows.AGGREGATES)::filter),
                call.window()
                        .map(window -> function ->
                                binding.under(compatibility, () -> new WindowBinder(binder).bind(function, window))));
        return inherited(binder).map(own::under).orElse(own);
    }

    static Optional<AggregateClauses> inherited(ExpressionBinder binder) {
        return binder.environment().expansion().flatMap(FormulaBinder.Expansion::clauses);
    }

    boolean has(SqlKind treatment) {
        return nulls.equals(Optional.of(treatment));
    }

    Aggregate filtered(Aggregate call) {
        return filter.map(call::filtered).orElse(call);
    }

    private AggregateClauses under(AggregateClauses outer) {
        List<RexNode> filters =
                Stream.concat(outer.filter.stream(), filter.stream()).toList();
        return new AggregateClauses(
                distinct || outer.distinct,
                outer.nulls.filter(_given -> nulls.isPresent()).or(() -> nulls),
                Each.concat(order, outer.order),
                filters.isEmpty() ? Optional.empty() : Optional.of(Expressions.and(filters)),
                outer.over);
    }
}
