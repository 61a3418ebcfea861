package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.language.function.Functions;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Plans;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlNode;

/** Joins two relations. The result has no order; SEMI and ANTI give only the left's columns. */
final class JoinBinder {
    private JoinBinder() {}

    static Relation cross(Relation left, Relation right) {
        return join(left, right, JoinRelType.INNER, Constant.of(true));
    }

    static Relation on(Environment environment, Relation left, Relation right, JoinRelType type, SqlNode condition) {
        ColumnScope scope = new ColumnScope(environment, sideBySide(left, right));
        return join(left, right, type, new ExpressionBinder(scope, "ON").filter(condition));
    }

    /** Joins on all the names that both sides have; with none it pairs every row with every row. */
    static Relation natural(Environment environment, Relation left, Relation right, JoinRelType type) {
        List<Name> shared = left.names().stream()
                .map(name -> new Name(name, false))
                .filter(name -> !name.matches(right.visible(), Field::name).isEmpty())
                .toList();
        return using(environment, left, right, type, shared);
    }

    /** Joins on equal values in the named columns, which come first in the result, once each. */
    static Relation using(Environment environment, Relation left, Relation right, JoinRelType type, List<Name> names) {
        Functions functions = environment.functions();
        List<Pair> pairs = new ArrayList<>();
        Set<Field> paired = new HashSet<>();
        List<RexNode> equalities = new ArrayList<>();
        for (Name name : names) {
            Field first = new ColumnScope(environment, left).field(name).settled();
            Field second = shifted(new ColumnScope(environment, right).field(name), left);
            if (!paired.add(first) || !paired.add(second)) {
                throw ErrorCode.DUPLICATE_NAME.error("the join names the column " + name + " twice");
            }
            List<RexNode> sides =
                    functions.comparable(List.of(first.operand(), second.operand()), "the join on " + name);
            equalities.add(Expressions.test(Form.EQUALS, sides.get(0), sides.get(1)));
            pairs.add(new Pair(first, second));
        }
        Relation joined = join(left, right, type, Expressions.and(equalities));
        if (!type.projectsRight()) {
            return joined;
        }
        Projection projection = new Projection(joined.plan());
        List<Field> fields = new ArrayList<>();
        for (Pair pair : pairs) {
            RexNode value = merged(functions, pair, type);
            fields.add(new Field(
                    pair.left().name(), projection.column(value, pair.left().name()), value.getType()));
        }
        joined.fields()
                .forEach(field -> fields.add(paired.contains(field) ? field.exposed(Field.Exposure.QUALIFIED) : field));
        return new Relation(projection.plan(), fields);
    }

    private static RexNode merged(Functions functions, Pair pair, JoinRelType type) {
        String place = "the join on " + pair.left().name();
        RelDataType common =
                functions.commonType(List.of(pair.left().operand(), pair.right().operand()), place);
        RexNode left = functions.coerce(pair.left().operand(), common, place);
        RexNode right = functions.coerce(pair.right().operand(), common, place);
        if (type == JoinRelType.FULL) {
            return Expressions.call(Form.COALESCE, common, List.of(left, right));
        }
        return type == JoinRelType.RIGHT ? right : left;
    }

    private static Relation join(Relation left, Relation right, JoinRelType type, RexNode condition) {
        PlanSize.checkColumns(left.width() + right.width());
        return new Relation(
                Plans.join(left.plan(), right.plan(), type, condition),
                type.projectsRight() ? sideBySide(left, right) : left.fields());
    }

    static List<Field> sideBySide(Relation left, Relation right) {
        return Stream.concat(
                        left.fields().stream().map(Field::settled),
                        right.fields().stream().map(field -> shifted(field, left)))
                .toList();
    }

    private static Field shifted(Field field, Relation left) {
        return field.settled().at(left.width() + field.column());
    }

    private record Pair(Field left, Field right) {}
}
