package dev.mullion.engine.language.bind;

import dev.mullion.plan.Constant;
import dev.mullion.plan.OuterValue;
import dev.mullion.plan.Subquery;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexNode;

/** Collects the values that one subquery reads from the queries around it. */
final class Correlation {
    private final ExpressionBinder around;
    private final Optional<Correlation> enclosing;
    private final List<RexNode> values = new ArrayList<>();

    /** For a subquery in one of the binder's expressions. */
    Correlation(ExpressionBinder around) {
        this.around = around;
        this.enclosing = around.environment().correlation();
    }

    ExpressionBinder around() {
        return around;
    }

    /** The operands to give the {@link Subquery}. */
    List<RexNode> values() {
        return List.copyOf(values);
    }

    /** How the subquery's plan reads an expression of the query directly around it. */
    RexNode capture(RexNode value) {
        if (Constant.is(value)) {
            return value;
        }
        if (!values.contains(value)) {
            values.add(value);
        }
        return new OuterValue(values.indexOf(value), value.getType());
    }

    /** How it reads an expression of a query any number of levels out: through every subquery in between. */
    RexNode capture(RexNode value, Environment owner) {
        boolean adjacent = enclosing.equals(owner.correlation());
        return capture(adjacent ? value : enclosing.orElseThrow().capture(value, owner));
    }
}
