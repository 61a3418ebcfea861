package dev.mullion.engine.language.bind;

import com.google.common.math.LongMath;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Frame;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Plans;
import dev.mullion.plan.SortKey;
import dev.mullion.plan.WindowCall;
import dev.mullion.plan.Windowing;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/**
 * A plan and the names of its columns. The plan may have columns that no field names, so that choosing columns needs no
 * operator and an order can outlive the columns it is by. Expressions over a relation read the plan's columns.
 *
 * @param order the order that the rows are due in; it becomes an {@link Ordering} only under a limit and at the root
 * @param implied whether the query did not ask for that order
 */
record Relation(RelNode plan, List<Field> fields, List<SortKey> order, boolean implied) {
    Relation {
        PlanSize.checkColumns(fields.size());
        fields = List.copyOf(fields);
        order = List.copyOf(order);
    }

    /** Rows in no order. */
    Relation(RelNode plan, List<Field> fields) {
        this(plan, fields, List.of(), false);
    }

    /** The plan's first columns under these names. */
    static Relation of(RelNode plan, List<String> names) {
        List<RelDataType> types = Plans.columnTypes(plan);
        return new Relation(
                plan, Each.index(names.size(), index -> new Field(names.get(index), index, types.get(index))));
    }

    /** The fields that {@code *} stands for. */
    List<Field> visible() {
        return Each.filter(fields, field -> field.exposure() == Field.Exposure.PLAIN);
    }

    List<String> names() {
        return Each.map(visible(), Field::name);
    }

    /** The order that the rows are due in, over the plan's columns. */
    List<SortTerm> orderTerms() {
        return Each.map(
                order, key -> new SortTerm(Expressions.column(plan, key.column()), key.descending(), key.nullsFirst()));
    }

    int width() {
        return Plans.width(plan);
    }

    Relation withFields(List<Field> other) {
        return new Relation(plan, other, order, implied);
    }

    /** The relation as a table of that name. */
    Relation as(List<String> qualifier) {
        return withFields(Each.map(
                Each.concat(visible(), unlisted()),
                field -> field.qualified(qualifier).settled()));
    }

    /** The relation with its first columns renamed; the owner is named if there are too many names. */
    Relation renamed(List<String> names, String owner) {
        List<Field> renamed = new ArrayList<>(visible());
        if (names.size() > renamed.size()) {
            throw ErrorCode.INVALID_ARGUMENT.error(owner + " has " + BindErrors.count(renamed.size(), "column")
                    + ", but " + names.size() + " names are given");
        }
        for (int index = 0; index < names.size(); index++) {
            renamed.set(index, renamed.get(index).named(names.get(index)));
        }
        return withFields(Each.concat(renamed, unlisted()));
    }

    Relation filter(RexNode condition) {
        return new Relation(Plans.filter(plan, List.of(condition)), fields, order, implied);
    }

    /** Exactly these columns, in the same order of rows. */
    Relation project(List<NamedExpression> outputs) {
        PlanSize.checkColumns(outputs.size());
        List<RexNode> values = new ArrayList<>(Each.map(outputs, NamedExpression::value));
        // A column named twice is copied, since a grouping set may leave out one name and keep the other.
        boolean picks = values.stream().allMatch(RexInputRef.class::isInstance)
                && Set.copyOf(values).size() == values.size();
        List<Field> projected = new ArrayList<>();
        for (NamedExpression output : outputs) {
            int column = picks ? ((RexInputRef) output.value()).getIndex() : projected.size();
            projected.add(output.at(column));
        }
        if (picks) {
            return withFields(projected);
        }
        List<String> names = new ArrayList<>(Each.map(outputs, NamedExpression::name));
        List<SortKey> carried = new ArrayList<>();
        for (SortKey key : order) {
            RexNode value = Expressions.column(plan, key.column());
            if (!values.contains(value)) {
                values.add(value);
                names.add(plan.getRowType().getFieldNames().get(key.column()));
            }
            carried.add(key.renumber(_old -> values.indexOf(value)));
        }
        return new Relation(Plans.project(plan, values, names), projected, carried, implied);
    }

    /** The rows in this order, in place of any they had. */
    Relation sort(List<SortTerm> terms) {
        Projection projection = new Projection(plan);
        List<SortKey> keys = SortTerm.keys(terms, projection::column);
        return new Relation(projection.plan(), fields, keys, false);
    }

    Relation limit(long offset, OptionalLong count) {
        if (offset == 0 && count.isEmpty()) {
            return this;
        }
        return new Relation(new Ordering(plan, order, offset, count, implied), fields, order, implied);
    }

    /** So many rows after the offset, and all that tie with the last of them. */
    Relation limitWithTies(long offset, long count) {
        RelNode ranked = new Windowing(
                plan, WindowCall.plain(Aggregation.RANK, List.of(), List.of(), order, Frame.PARTITION, "rank"));
        RexNode early = Expressions.test(
                Form.LESS_OR_EQUAL,
                Expressions.lastColumn(ranked),
                Constant.of(count == 0 ? 0 : LongMath.saturatedAdd(offset, count)));
        return new Relation(ranked, fields, order, implied).filter(early).limit(offset, OptionalLong.empty());
    }

    Relation distinct() {
        List<Field> kept = visible();
        List<Integer> keys = kept.stream().map(Field::column).distinct().toList();
        return new Relation(
                new Grouping(plan, keys, List.of()), Each.map(kept, field -> field.at(keys.indexOf(field.column()))));
    }

    /** A plan of exactly the visible columns, in any order of rows. */
    RelNode unordered() {
        return pickVisible(plan);
    }

    /** A plan of exactly the visible columns, with the rows in their order. */
    RelNode ordered() {
        boolean sorted = order.isEmpty()
                || (plan instanceof Ordering ordering && ordering.keys().equals(order));
        return pickVisible(sorted ? plan : new Ordering(plan, order, 0, OptionalLong.empty(), implied));
    }

    private RelNode pickVisible(RelNode from) {
        return Plans.pick(from, Each.map(visible(), Field::column));
    }

    private List<Field> unlisted() {
        return Each.filter(fields, field -> field.exposure() == Field.Exposure.UNLISTED);
    }
}
