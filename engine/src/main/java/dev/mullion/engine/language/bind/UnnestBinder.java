package dev.mullion.engine.language.bind;

import dev.mullion.engine.language.function.Compatibility;
import dev.mullion.engine.language.function.Operand;
import dev.mullion.engine.language.parse.Extension;
import dev.mullion.engine.language.parse.Syntax;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.InlineRows;
import dev.mullion.plan.SortKey;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlUnnestOperator;

/** Binds UNNEST, or a function in FROM, with {@code [WITH ORDINALITY] [AS alias [(column, ...)]]}. */
record UnnestBinder(Environment environment) {
    /** Some rows, and the fields in them that are new. */
    private record Elements(RelNode plan, List<Field> columns, Field position) {}

    static boolean isUnnest(SqlNode node) {
        return unaliased(node).getKind() == SqlKind.UNNEST;
    }

    /** Whether it could read a table before it. */
    static boolean hasNames(SqlNode node) {
        return CallSyntax.parts(unaliased(node)).stream().anyMatch(SqlIdentifier.class::isInstance);
    }

    /** The relation so far, joined to the elements of an array that it holds. */
    Relation join(Relation left, SqlJoin join) {
        SqlNode condition = join.getCondition();
        boolean plain = condition == null
                || (condition instanceof SqlLiteral literal && Objects.equals(literal.getValue(), true));
        boolean outer = join.getJoinType() == JoinType.LEFT;
        if (outer && !plain) {
            return new LateralJoin(environment).bind(left, join);
        }
        Relation joined = bind(left, join.getRight(), outer);
        return condition == null || plain
                ? joined
                : joined.filter(new ExpressionBinder(new ColumnScope(environment, joined), "ON").filter(condition));
    }

    Relation bind(Relation left, SqlNode node, boolean outer) {
        return BindErrors.placed(node, () -> {
            List<SqlNode> parts = node.getKind() == SqlKind.AS ? ((SqlCall) node).getOperandList() : List.of(node);
            SqlCall call = (SqlCall) parts.get(0);
            environment.binding().size().addRelation();
            Optional<CallSyntax> function = Syntax.extension(call.operand(0), Extension.FunctionRows.class)
                    .map(rows -> {
                        if (!CallSyntax.is(rows.call())) {
                            throw BindErrors.unsupported(node, "this expression in FROM");
                        }
                        return CallSyntax.read((SqlCall) rows.call());
                    });
            String name = parts.size() > 1
                    ? environment
                            .compatibility()
                            .folded(Syntax.name((SqlIdentifier) parts.get(1)))
                            .text()
                    : function.map(CallSyntax::name).orElse("unnest").toLowerCase(Locale.ROOT);
            ExpressionBinder binder = new ExpressionBinder(
                    new ColumnScope(environment, left),
                    function.map(CallSyntax::upperName).orElse("UNNEST"));
            boolean alone = left.width() == 0 && left.plan() instanceof InlineRows;
            boolean numbered = ((SqlUnnestOperator) call.getOperator()).withOrdinality;
            Elements rows = function.map(written -> function(written, left, binder, name, outer, alone && !numbered))
                    .orElseGet(() -> arrays(call.getOperandList(), left, binder, name, outer));
            // An array that stands alone gives its elements in their order.
            Relation elements = new Relation(
                    rows.plan(),
                    Each.concat(rows.columns(), numbered ? List.of(rows.position()) : List.of()),
                    alone ? List.of(SortKey.ascending(rows.position().column())) : List.of(),
                    alone);
            if (parts.size() > 1) {
                elements = new FromBinder(environment)
                        .renamed(elements, (SqlIdentifier) parts.get(1), parts.subList(2, parts.size()));
            }
            List<Field> fields = new ArrayList<>(elements.as(List.of(name)).fields());
            if (fields.size() == 1 && !fields.get(0).name().equalsIgnoreCase(name) && function.isPresent()) {
                // The alias of a function of one column stands for that.
                fields.add(fields.get(0).named(name).exposed(Field.Exposure.UNLISTED));
            }
            return elements.withFields(
                    Each.concat(left.fields(), parts.size() > 1 || function.isPresent() ? fields : elements.fields()));
        });
    }

    private static SqlNode unaliased(SqlNode node) {
        return node.getKind() == SqlKind.AS ? ((SqlCall) node).operand(0) : node;
    }

    /** A function of one value gives one row. */
    private Elements function(
            CallSyntax call, Relation left, ExpressionBinder binder, String name, boolean outer, boolean mayCount) {
        Optional<SetFunction> set = SetFunction.named(call.upperName());
        if (set.isEmpty()) {
            Projection value = new Projection(left.plan());
            RexNode result = binder.value(call.call());
            List<Field> column = List.of(new Field(name, value.column(result, name), result.getType()));
            Field position = new Field("ordinality", value.column(Constant.of(1L)), Types.BIGINT);
            return new Elements(value.plan(), column, position);
        }
        List<Operand> operands = binder.bind(call.operands());
        Optional<Relation> counted =
                mayCount ? new GeneratorBinder(environment).counted(call.upperName(), operands) : Optional.empty();
        if (counted.isPresent()) {
            return new Elements(
                    counted.get().plan(),
                    List.of(counted.get().fields().get(0).named(name)),
                    new Field("", counted.get().order().get(0).column(), Types.BIGINT));
        }
        Unnest rows = Unnest.of(
                environment.binding(), left, new NamedExpression(name, set.get().elements(operands, binder)), outer);
        return columns(rows.plan(), set.get().row(rows.element().reference(), name, binder), rows.position());
    }

    private Elements arrays(List<SqlNode> written, Relation left, ExpressionBinder binder, String name, boolean outer) {
        boolean foreign = environment.compatibility() != Compatibility.MULLION;
        List<NamedExpression> arrays = Each.map(
                written,
                node -> node instanceof SqlIdentifier column && !column.isStar()
                        ? binder.scope().array(Syntax.names(column), Syntax.position(column))
                        : binder.output(node, "its argument"));
        List<RexNode> typed = Each.map(
                arrays,
                array -> Kind.of(array.value().getType()) == Kind.MAP
                        ? binder.functions().value(binder.formulas().call("MAP_ENTRIES", array.operand()))
                        : Kind.of(array.value().getType()) == Kind.ARRAY || arrays.size() > 1
                                ? binder.functions().value(binder.formulas().call("_UNNEST", array.operand()))
                                : array.value());
        RelNode plan;
        List<Field> elements;
        Field position;
        if (arrays.size() == 1) {
            Unnest rows = Unnest.of(
                    environment.binding(),
                    left,
                    typed.get(0).equals(arrays.get(0).value())
                            ? arrays.get(0)
                            : new NamedExpression(name, typed.get(0)),
                    outer);
            plan = rows.plan();
            elements = List.of(rows.element());
            position = rows.position();
        } else {
            Unnest.Zipped rows = Unnest.zipped(environment.binding(), left, typed, outer);
            plan = rows.plan();
            elements = rows.elements();
            position = rows.position();
        }
        List<NamedExpression> columns = new ArrayList<>();
        for (int index = 0; index < elements.size(); index++) {
            NamedExpression element = NamedExpression.of(elements.get(index)).named(name);
            boolean spreads = Kind.of(arrays.get(index).value().getType()) == Kind.MAP
                    || (foreign && Kind.of(element.value().getType()) == Kind.ROW);
            columns.addAll(
                    spreads
                            ? Each.map(
                                    Types.names(element.value().getType()),
                                    field -> new DocumentPaths(environment.binding())
                                            .follow(element, List.of(new Name(field, true)), false))
                            : List.of(element));
        }
        return columns(plan, columns, position);
    }

    private static Elements columns(RelNode rows, List<NamedExpression> values, Field position) {
        Projection projection = new Projection(rows);
        List<Field> fields = Each.map(values, value -> value.at(projection.column(value.value(), value.name())));
        return new Elements(projection.plan(), fields, position);
    }
}
