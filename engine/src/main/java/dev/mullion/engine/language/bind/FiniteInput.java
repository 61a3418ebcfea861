package dev.mullion.engine.language.bind;

import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.util.SqlBasicVisitor;

/** Makes an aggregate fail on NaN and the infinities, with the column's name, in whichever database it runs. */
final class FiniteInput {
    private FiniteInput() {}

    /** The call, checked if it is a monitor, or if the {@code non_finite} setting asks that of every window aggregate. */
    static Aggregate inWindow(Aggregate call, CallSyntax written, boolean monitor, Binding binding) {
        boolean refuses = monitor
                || call.function().use() == Aggregation.Use.MONITOR
                || binding.context().refusesNonFinite();
        if (!refuses
                || !call.function().aggregates()
                || call.arguments().isEmpty()
                || written.isOfStar()
                || written.operands().isEmpty()) {
            return call;
        }
        List<RexNode> arguments = new ArrayList<>(call.arguments());
        for (int index = 0; index < (call.function().isPaired() ? 2 : 1); index++) {
            arguments.set(
                    index, checked(arguments.get(index), written.operands().get(index), written.upperName()));
        }
        return new Aggregate(call.function(), arguments, call.distinct(), call.order());
    }

    static RexNode checked(RexNode value, SqlNode written, String function) {
        boolean wasExact = Expressions.is(value, Form.CAST)
                && Kind.of(Expressions.operands(value).get(0).getType()).isExactNumber();
        if (!Kind.of(value.getType()).isFloating() || wasExact) {
            return value;
        }
        String message = subject(written) + " NaN or an infinity, which " + function + " does not take";
        RexNode finite = Expressions.call(
                Scalar.FINITE, Types.DOUBLE, Expressions.cast(value, Types.DOUBLE), Constant.of(message));
        return Expressions.cast(finite, value.getType());
    }

    private static String subject(SqlNode written) {
        Set<String> columns = new LinkedHashSet<>();
        written.accept(new SqlBasicVisitor<Boolean>() {
            @Override
            public Boolean visit(SqlIdentifier name) {
                return columns.add(String.join(".", name.names).replaceAll("\\R", " "));
            }
        });
        String names = String.join(", ", columns);
        if (written instanceof SqlIdentifier) {
            return "column " + names + " holds";
        }
        return columns.isEmpty() ? "the argument is" : "a value computed from " + names + " is";
    }
}
