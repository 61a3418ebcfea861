package dev.mullion.engine.language.bind;

import dev.mullion.plan.Expressions;
import dev.mullion.plan.Plans;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/** Makes columns of expressions, for the operators that read only columns. The input's columns keep their places. */
final class Projection {
    private final RelNode input;
    private final Map<RexNode, Integer> added = new LinkedHashMap<>();
    private final List<String> names;

    Projection(RelNode input) {
        this.input = input;
        this.names = new ArrayList<>(input.getRowType().getFieldNames());
    }

    int column(RexNode value) {
        return column(value, "expression");
    }

    /** The column that will hold an expression over the input; the name is for EXPLAIN, should it be a new one. */
    int column(RexNode value, String name) {
        if (value instanceof RexInputRef reference) {
            return reference.getIndex();
        }
        if (added.putIfAbsent(value, names.size()) == null) {
            names.add(name);
            PlanSize.checkColumns(names.size());
        }
        return Objects.requireNonNull(added.get(value));
    }

    RexNode reference(RexNode value) {
        return new RexInputRef(column(value), value.getType());
    }

    /** The input with the new columns after its own; the input itself if there are none. */
    RelNode plan() {
        if (added.isEmpty()) {
            return input;
        }
        List<RexNode> values = new ArrayList<>(Expressions.columns(input));
        values.addAll(added.keySet());
        return Plans.project(input, values, names);
    }
}
