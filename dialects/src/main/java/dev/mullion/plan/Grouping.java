package dev.mullion.plan;

import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;

/** GROUP BY and DISTINCT. Its columns are the keys, in the order given, and then the calls. */
public final class Grouping extends SingleRel {
    private final List<Integer> keys;
    private final List<List<Integer>> sets;
    private final List<GroupCall> calls;

    /**
     * Groups by several sets of keys at once.
     *
     * @param keys input columns, each named once
     * @param sets the grouping sets, as input columns; one may repeat, and each key is in at least one
     */
    public Grouping(RelNode input, List<Integer> keys, List<List<Integer>> sets, List<GroupCall> calls) {
        super(input.getCluster(), input.getCluster().traitSet(), input);
        this.keys = List.copyOf(keys);
        this.sets = List.copyOf(sets);
        this.calls = List.copyOf(calls);
    }

    /** A plain GROUP BY; with no keys it gives one row. */
    public Grouping(RelNode input, List<Integer> keys, List<GroupCall> calls) {
        this(input, keys, List.of(List.copyOf(keys)), calls);
    }

    public static Grouping distinct(RelNode input) {
        return new Grouping(
                input, IntStream.range(0, Plans.width(input)).boxed().toList(), List.of());
    }

    public List<Integer> keys() {
        return keys;
    }

    public List<List<Integer>> sets() {
        return sets;
    }

    public List<GroupCall> calls() {
        return calls;
    }

    /** Whether there is only one grouping set. */
    public boolean isPlain() {
        return sets.size() == 1;
    }

    @Override
    protected RelDataType deriveRowType() {
        RelDataTypeFactory.Builder row = Types.FACTORY.builder();
        keys.forEach(key -> row.add(input.getRowType().getFieldList().get(key)));
        calls.forEach(call -> row.add(call.name(), call.type()));
        return row.uniquify().build();
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new Grouping(sole(inputs), keys, sets, calls);
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("keys", keys).item("sets", sets).item("calls", calls);
    }
}
