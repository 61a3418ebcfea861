package dev.mullion.engine.language.bind;

import dev.mullion.engine.language.function.Compatibility;
import dev.mullion.engine.language.function.Functions;
import dev.mullion.engine.language.parse.Statement;
import dev.mullion.plan.Each;
import java.util.List;
import java.util.Optional;

/**
 * What a query can see from where it stands.
 *
 * @param commonTables the tables of each enclosing WITH, innermost first
 * @param definitions the definitions in sight, oldest first
 * @param outer the columns of the nearest query around this one that it may read
 * @param correlation the subquery whose plan is being built, if any
 * @param inAlgebra whether expressions are the algebra's, whose {@code /} never truncates
 * @param expansion present inside a formula
 */
record Environment(
        Binding binding,
        List<List<NamedQuery>> commonTables,
        List<Statement.Definition> definitions,
        Optional<ColumnScope> outer,
        Optional<Correlation> correlation,
        boolean inAlgebra,
        Optional<FormulaBinder.Expansion> expansion) {

    static Environment of(Binding binding) {
        return of(binding, binding.context().definitions());
    }

    /** The top of a statement that sees only these definitions. */
    static Environment of(Binding binding, List<Statement.Definition> definitions) {
        return new Environment(
                binding, List.of(), definitions, Optional.empty(), Optional.empty(), false, Optional.empty());
    }

    Functions functions() {
        return binding.functions();
    }

    Environment with(List<NamedQuery> tables) {
        List<List<NamedQuery>> levels = Each.concat(List.of(tables), commonTables);
        return new Environment(binding, levels, definitions, outer, correlation, inAlgebra, expansion);
    }

    Environment speakingAlgebra(boolean algebra) {
        return new Environment(binding, commonTables, definitions, outer, correlation, algebra, expansion);
    }

    /** The inside of a subquery in one of the scope's expressions. */
    Environment inside(ColumnScope scope, Correlation subquery) {
        return new Environment(
                binding, commonTables, definitions, Optional.of(scope), Optional.of(subquery), false, expansion);
    }

    /** The same names, for a plan that is built where the user stands, which may be some subqueries further in. */
    Environment usedFrom(Environment user) {
        return new Environment(binding, commonTables, definitions, outer, user.correlation, inAlgebra, expansion);
    }

    /** A scope inside another of the same query, as that of a lambda is. */
    Environment within(ColumnScope scope) {
        return new Environment(
                binding, commonTables, definitions, Optional.of(scope), correlation, inAlgebra, expansion);
    }

    /** The inside of a formula, which sees none of the query's names. */
    Environment forFormula(FormulaBinder.Expansion use) {
        return new Environment(binding, List.of(), List.of(), Optional.empty(), correlation, false, Optional.of(use));
    }

    Compatibility compatibility() {
        return functions().compatibility();
    }
}
