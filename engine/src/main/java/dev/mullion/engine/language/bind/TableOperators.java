package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.language.function.Functions;
import dev.mullion.engine.language.function.Operand;
import dev.mullion.engine.language.parse.Extension;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.InlineRows;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** Binds TABLESAMPLE, PIVOT and UNPIVOT over the table that they follow. */
final class TableOperators {
    private final Functions functions;
    private final Relation input;
    private final ColumnScope scope;

    TableOperators(Environment environment, Relation input) {
        this.functions = environment.functions();
        this.input = input;
        this.scope = new ColumnScope(environment, input);
    }

    Relation apply(Extension.TableOperator operator) {
        if (operator instanceof Extension.Sample sample) {
            return sample(sample.percent());
        }
        if (operator instanceof Extension.Pivot pivot) {
            return pivot(pivot);
        }
        return operator instanceof Extension.Unpivot unpivot ? unpivot(unpivot) : input;
    }

    private Relation sample(SqlNode written) {
        double percent = scope.environment()
                .binding()
                .constants()
                .number(new ExpressionBinder(scope, "TABLESAMPLE").bind(written), Types.DOUBLE, "a sample's percentage")
                .doubleValue();
        if (percent < 0 || percent > 100) {
            throw BindErrors.at(written, ErrorCode.INVALID_ARGUMENT, "a sample's percentage must be from 0 to 100");
        }
        return input.filter(Expressions.test(
                Form.LESS, Expressions.call(Scalar.RANDOM, Types.DOUBLE), Constant.of(percent / 100, Types.DOUBLE)));
    }

    /** The keys are the columns that the clause does not name. */
    private Relation pivot(Extension.Pivot pivot) {
        SelectBlock block = new SelectBlock(scope, input);
        ExpressionBinder binder =
                new ExpressionBinder(scope, ExpressionPlace.of("PIVOT", ExpressionPlace.Allows.AGGREGATES, block));
        List<NamedExpression> cells = new ArrayList<>();
        for (Extension.Labelled value : pivot.values()) {
            SqlNode chosen = SqlStdOperatorTable.IS_NOT_DISTINCT_FROM.createCall(
                    value.node().getParserPosition(), pivot.columns(), value.node());
            String heading = value.label()
                    .orElseGet(() -> String.join(
                            "_", Each.map(RowValues.parts(value.node()), part -> heading(binder.value(part)))));
            for (Extension.Labelled aggregate : pivot.aggregates()) {
                if (!CallSyntax.is(aggregate.node())
                        || (aggregate.label().isEmpty() && pivot.aggregates().size() > 1)) {
                    throw BindErrors.at(
                            aggregate.node(),
                            ErrorCode.INVALID_ARGUMENT,
                            "PIVOT takes calls of aggregates, each with AS and a name if there are several");
                }
                cells.add(binder.output(
                        SqlStdOperatorTable.FILTER.createCall(
                                aggregate.node().getParserPosition(), aggregate.node(), chosen),
                        heading + aggregate.label().map(label -> "_" + label).orElse("")));
            }
        }
        List<NamedExpression> keys = unnamed();
        block.group(List.of(Each.map(keys, NamedExpression::value)));
        return block.rows()
                .project(Each.map(
                        Each.concat(keys, cells),
                        column -> new NamedExpression(column.name(), block.resolve(column.value()))));
    }

    private String heading(RexNode value) {
        if (!Constant.is(value)) {
            throw ErrorCode.INVALID_ARGUMENT.error("a value of PIVOT that is not a constant needs AS and a name");
        }
        Object constant = Constant.value(value);
        return constant == null
                ? "NULL"
                : Values.text(
                        constant,
                        value.getType(),
                        scope.environment().binding().context().zone());
    }

    /** Each row is paired with the numbers of the listed columns, so that the table is read once. */
    private Relation unpivot(Extension.Unpivot unpivot) {
        ExpressionBinder binder = new ExpressionBinder(scope, "UNPIVOT");
        List<List<NamedExpression>> groups = Each.map(
                unpivot.columns(),
                group -> Each.map(RowValues.parts(group.node()), column -> {
                    if (!(column instanceof SqlIdentifier name)
                            || RowValues.parts(group.node()).size()
                                    != unpivot.values().size()) {
                        throw BindErrors.at(
                                column,
                                ErrorCode.INVALID_ARGUMENT,
                                "each item of this UNPIVOT is "
                                        + BindErrors.count(unpivot.values().size(), "column"));
                    }
                    return binder.scope().resolve(name, List.of());
                }));
        List<List<@Nullable Object>> labels = Each.index(
                groups.size(),
                index -> List.of(
                        index,
                        unpivot.columns()
                                .get(index)
                                .label()
                                .orElse(String.join("_", Each.map(groups.get(index), NamedExpression::name)))));
        RelNode listed = new InlineRows(
                input.plan().getCluster(),
                "columns",
                Plans.rowType(List.of("place", "name"), List.of(Types.INTEGER, Types.TEXT)),
                labels);
        Relation pairs = JoinBinder.cross(input, Relation.of(listed, List.of()));
        List<Operand> tests = Each.index(
                groups.size(),
                index -> Operand.of(Expressions.test(
                        Form.EQUALS, Expressions.column(pairs.plan(), input.width()), Constant.of(index))));
        List<NamedExpression> values = Each.index(
                unpivot.values().size(),
                index -> new NamedExpression(
                        unpivot.values().get(index).text(),
                        functions.value(functions.caseWhen(
                                tests,
                                Each.map(groups, group -> group.get(index).operand()),
                                Operand.NULL))));
        Relation kept = unpivot.keepsNulls()
                ? pairs
                : pairs.filter(
                        Expressions.or(Each.map(values, value -> Expressions.test(Form.IS_NOT_NULL, value.value()))));
        return kept.project(Stream.of(
                        unnamed(),
                        List.of(new NamedExpression(unpivot.name().text(), Expressions.lastColumn(pairs.plan()))),
                        values)
                .flatMap(List::stream)
                .toList());
    }

    private List<NamedExpression> unnamed() {
        scope.environment().binding().wantsAll(input.visible());
        Set<RexNode> named = scope.mentioned();
        return input.visible().stream()
                .filter(field -> !named.contains(field.reference()))
                .map(NamedExpression::of)
                .toList();
    }
}
