package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.language.function.Compatibility;
import dev.mullion.engine.language.function.Operand;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.InlineRows;
import dev.mullion.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Binds VALUES, whose columns are named {@code column1}, {@code column2} and so on. */
final class ValuesBinder {
    private ValuesBinder() {}

    static Relation bind(SqlCall values, Environment environment) {
        ExpressionBinder binder = new ExpressionBinder(new ColumnScope(environment, List.of()), "VALUES");
        List<List<SqlNode>> cells = Each.map(values.getOperandList(), RowValues::parts);
        int width = cells.get(0).size();
        PlanSize.checkColumns(width);
        List<List<RexNode>> rows = new ArrayList<>();
        for (List<SqlNode> row : cells) {
            if (row.size() != width) {
                throw BindErrors.at(
                        values.operand(rows.size()),
                        ErrorCode.TYPE_MISMATCH,
                        "this row has " + BindErrors.count(row.size(), "value") + ", but the first has " + width);
            }
            rows.add(new ArrayList<>());
        }
        List<Field> fields = new ArrayList<>();
        for (int column = 0; column < width; column++) {
            fields.add(bindColumn(binder, cells, column, rows));
        }
        return new Relation(plan(environment.binding(), fields, rows), fields);
    }

    /** Adds one column's value to each of the rows. */
    private static Field bindColumn(
            ExpressionBinder binder, List<List<SqlNode>> cells, int column, List<List<RexNode>> rows) {
        String place = "column " + (column + 1) + " of VALUES";
        List<SqlNode> nodes = Each.map(cells, row -> row.get(column));
        List<Operand> operands = binder.bind(nodes);
        RelDataType type =
                BindErrors.placed(nodes.get(0), () -> binder.functions().commonType(operands, place));
        for (int row = 0; row < rows.size(); row++) {
            Operand operand = operands.get(row);
            rows.get(row)
                    .add(BindErrors.placed(
                            nodes.get(row), () -> binder.functions().coerce(operand, type, place)));
        }
        Optional<Operand> untyped =
                operands.stream().allMatch(Operand.NULL::equals) ? Optional.of(Operand.NULL) : Optional.empty();
        return new Field(
                List.of(),
                binder.environment().compatibility() == Compatibility.TRINO ? "_col" + column : "column" + (column + 1),
                column,
                type,
                Field.Exposure.PLAIN,
                untyped,
                Optional.empty());
    }

    /** Rows of constants are held as values; any other row is computed by itself. */
    private static RelNode plan(Binding binding, List<Field> fields, List<List<RexNode>> rows) {
        List<String> names = Each.map(fields, Field::name);
        RelDataType type = Plans.rowType(names, Each.map(fields, Field::type));
        List<RelNode> parts = new ArrayList<>();
        List<List<@Nullable Object>> constant = new ArrayList<>();
        for (List<RexNode> row : rows) {
            if (row.stream().allMatch(Constant::is)) {
                constant.add(row.stream().<@Nullable Object>map(Constant::value).toList());
                continue;
            }
            if (!constant.isEmpty()) {
                parts.add(new InlineRows(binding.cluster(), "", type, constant));
                constant = new ArrayList<>();
            }
            binding.size().addRelation();
            parts.add(Plans.project(binding.oneRow().plan(), row, names));
        }
        if (!constant.isEmpty()) {
            parts.add(new InlineRows(binding.cluster(), "", type, constant));
        }
        return parts.size() == 1 ? parts.get(0) : Plans.unionAll(parts);
    }
}
