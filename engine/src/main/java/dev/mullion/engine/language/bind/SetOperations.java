package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.language.function.Functions;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Frame;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.Plans;
import dev.mullion.plan.SortKey;
import dev.mullion.plan.WindowCall;
import dev.mullion.plan.Windowing;
import dev.mullion.plan.type.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;

/** UNION, INTERSECT and EXCEPT. Columns pair up by position and take the first input's names; there is no order. */
final class SetOperations {
    private SetOperations() {}

    static Relation union(Functions functions, List<Relation> inputs, boolean all) {
        RelNode union = Plans.unionAll(aligned(functions, inputs, "UNION"));
        return named(all ? union : Grouping.distinct(union), inputs);
    }

    static Relation intersect(Functions functions, Relation left, Relation right, boolean all) {
        List<RelNode> plans = aligned(functions, List.of(left, right), "INTERSECT");
        return named(
                matched(plans, JoinRelType.SEMI, all).orElseGet(() -> Plans.intersect(plans.get(0), plans.get(1), all)),
                List.of(left, right));
    }

    static Relation except(Functions functions, Relation left, Relation right, boolean all) {
        List<RelNode> plans = aligned(functions, List.of(left, right), "EXCEPT");
        return named(
                matched(plans, JoinRelType.ANTI, all).orElseGet(() -> Plans.except(plans.get(0), plans.get(1), all)),
                List.of(left, right));
    }

    /** SQL's own operations compare whole values, so rows whose equal values may be written differently are matched by a join. */
    private static Optional<RelNode> matched(List<RelNode> plans, JoinRelType type, boolean all) {
        List<RelDataType> types = Plans.columnTypes(plans.get(0));
        if (types.stream().allMatch(column -> Kind.of(column).equalsAsCarried())) {
            return Optional.empty();
        }
        List<Integer> columns = IntStream.range(0, types.size()).boxed().toList();
        // The nth copy of a row meets the nth on the other side.
        UnaryOperator<RelNode> numbered = rows -> new Windowing(
                rows,
                WindowCall.plain(
                        Aggregation.ROW_NUMBER,
                        List.of(),
                        columns,
                        List.of(SortKey.ascending(0)),
                        Frame.PARTITION,
                        "copy"));
        RelNode left = all ? numbered.apply(plans.get(0)) : Grouping.distinct(plans.get(0));
        RelNode right = all ? numbered.apply(plans.get(1)) : plans.get(1);
        List<RexNode> own = Expressions.columns(left);
        List<RexNode> same = Each.map(
                own,
                column -> Expressions.test(
                        Form.NOT_DISTINCT, column, Expressions.renumber(column, index -> index + own.size())));
        return Optional.of(Plans.pick(Plans.join(left, right, type, Plans.condition(same)), columns));
    }

    /** A column keeps its tie to documents if every input gives it the same type from some. */
    private static Relation named(RelNode plan, List<Relation> inputs) {
        Relation rows = Relation.of(plan, inputs.get(0).names());
        List<List<Field>> sides = Each.map(inputs, Relation::visible);
        return rows.withFields(Each.map(
                rows.fields(),
                field -> field.from(sides.get(0)
                        .get(field.column())
                        .document()
                        .filter(first -> sides.stream()
                                .allMatch(side -> side.get(field.column())
                                        .document()
                                        .filter(other -> other.type().equals(first.type()))
                                        .isPresent()))
                        .map(DocumentField::listed))));
    }

    /** The inputs' plans, with the same types in each column. */
    private static List<RelNode> aligned(Functions functions, List<Relation> inputs, String operation) {
        List<List<Field>> sides = Each.map(inputs, Relation::visible);
        int width = sides.get(0).size();
        for (List<Field> side : sides) {
            if (side.size() != width) {
                throw ErrorCode.TYPE_MISMATCH.error("one side of " + operation + " has "
                        + BindErrors.count(width, "column") + " and another has " + side.size());
            }
        }
        List<RelDataType> types = Each.index(
                width,
                column -> functions.commonType(
                        Each.map(sides, side -> side.get(column).operand()), place(column, operation)));
        return Each.map(
                inputs, input -> converted(functions, input, types, operation).unordered());
    }

    static Relation converted(Functions functions, Relation input, List<RelDataType> types, String operation) {
        List<NamedExpression> outputs = new ArrayList<>();
        for (Field field : input.visible()) {
            RelDataType type = types.get(outputs.size());
            RexNode value = field.type().equals(type)
                    ? field.reference()
                    : functions.coerce(field.operand(), type, place(outputs.size(), operation));
            outputs.add(new NamedExpression(field.name(), value));
        }
        return new Relation(input.plan(), input.fields()).project(outputs);
    }

    private static String place(int column, String operation) {
        return "column " + (column + 1) + " of " + operation;
    }
}
