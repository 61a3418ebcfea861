package dev.mullion.plan;

import com.google.common.base.Ascii;
import dev.mullion.plan.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalIntersect;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalMinus;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rel.metadata.DefaultRelMetadataProvider;
import org.apache.calcite.rel.metadata.ProxyingMetadataHandlerProvider;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/**
 * Builds the Calcite operators that a plan may hold: Filter, Project, Join (of every JoinRelType but the as-of ones),
 * Union, Intersect and Minus. The rest are ours: {@link Scan}, {@link InlineRows}, {@link Series},
 * {@link Grouping}, {@link Windowing}, {@link Ordering}, {@link DistinctOn}, {@link Lateral},
 * {@link Recursion} with its {@link WorkingRows}, {@link Unnesting} and {@link Repetition}. Field names serve only
 * EXPLAIN; result labels travel beside the plan.
 */
public final class Plans {
    private static final int LONGEST_NAME = 1_000;

    private Plans() {}

    /** The context for one statement's operators. Not safe to share between threads. */
    public static RelOptCluster newCluster() {
        RelOptCluster cluster =
                RelOptCluster.create(new HepPlanner(HepProgram.builder().build()), Expressions.BUILDER);
        // The default handlers are compiled with Janino on first use, which takes seconds.
        cluster.setMetadataQuerySupplier(
                () -> new RelMetadataQuery(new ProxyingMetadataHandlerProvider(DefaultRelMetadataProvider.INSTANCE)));
        return cluster;
    }

    public static RelDataType rowType(List<String> names, List<RelDataType> types) {
        RelDataTypeFactory.Builder row = Types.FACTORY.builder();
        for (int index = 0; index < names.size(); index++) {
            // Calcite remembers every row type for as long as there is memory, and a label can be a whole statement
            // long.
            row.add(Ascii.truncate(names.get(index), LONGEST_NAME, "..."), types.get(index));
        }
        return row.uniquify().build();
    }

    /** The input's columns, and then these. */
    static RelDataType rowTypeAfter(RelNode input, List<String> names, List<RelDataType> types) {
        return rowType(Each.concat(input.getRowType().getFieldNames(), names), Each.concat(columnTypes(input), types));
    }

    public static int width(RelNode node) {
        return node.getRowType().getFieldCount();
    }

    public static List<RelDataType> columnTypes(RelNode node) {
        return RelOptUtil.getFieldTypeList(node.getRowType());
    }

    /** The input's rows that meet every condition; the input itself when there is none. */
    public static RelNode filter(RelNode input, List<RexNode> conditions) {
        List<RexNode> terms = Expressions.conjuncts(Expressions.and(conditions));
        return terms.isEmpty() ? input : LogicalFilter.create(input, Expressions.and(terms));
    }

    public static RelNode project(RelNode input, List<RexNode> expressions, List<String> names) {
        RelDataType row = rowType(names, Expressions.types(expressions));
        return LogicalProject.create(input, List.of(), expressions, row, Set.of());
    }

    /** The given columns of the input, under their names; the input itself when that is all of them in order. */
    public static RelNode pick(RelNode input, List<Integer> columns) {
        List<RexNode> references = Each.map(columns, index -> Expressions.column(input, index));
        if (references.equals(Expressions.columns(input))) {
            return input;
        }
        return project(input, references, Each.map(columns, input.getRowType().getFieldNames()::get));
    }

    /** A join whose condition reads the left columns and then the right ones. SEMI and ANTI give only the left. */
    public static RelNode join(RelNode left, RelNode right, JoinRelType type, RexNode condition) {
        return LogicalJoin.create(left, right, List.of(), condition(Expressions.conjuncts(condition)), Set.of(), type);
    }

    /** A join's condition from its conjuncts. Calcite's rules know only their own TRUE. */
    public static RexNode condition(List<RexNode> conjuncts) {
        return conjuncts.isEmpty() ? Expressions.BUILDER.makeLiteral(true) : Expressions.and(conjuncts);
    }

    /** A filter or a join on other conjuncts. */
    public static RelNode withConjuncts(RelNode node, List<RexNode> conjuncts) {
        return node instanceof Join join
                ? join(join.getLeft(), join.getRight(), join.getJoinType(), Expressions.and(conjuncts))
                : filter(node.getInput(0), conjuncts);
    }

    /** Whether the operator is a projection that computes nothing. */
    public static boolean onlyPicks(RelNode node) {
        return node instanceof Project project
                && project.getProjects().stream().allMatch(RexInputRef.class::isInstance);
    }

    /** The names of the sources that the plan and its subqueries scan, in alphabetical order. */
    public static Set<String> sources(RelNode plan) {
        return all(plan, Scan.class).stream()
                .map(scan -> scan.table().source())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** UNION ALL of inputs that have exactly the same column types. UNION is {@link Grouping#distinct} over this. */
    public static RelNode unionAll(List<RelNode> inputs) {
        return LogicalUnion.create(inputs, true);
    }

    /** INTERSECT [ALL] of inputs that have exactly the same column types. */
    public static RelNode intersect(RelNode left, RelNode right, boolean all) {
        return LogicalIntersect.create(List.of(left, right), all);
    }

    /** EXCEPT [ALL] of inputs that have exactly the same column types. */
    public static RelNode except(RelNode left, RelNode right, boolean all) {
        return LogicalMinus.create(List.of(left, right), all);
    }

    /** The expressions of an operator that may hold any: those of a Filter, Project, Join or Lateral. */
    public static List<RexNode> expressions(RelNode node) {
        if (node instanceof Filter filter) {
            return List.of(filter.getCondition());
        }
        if (node instanceof Project project) {
            return project.getProjects();
        }
        if (node instanceof Lateral lateral) {
            return List.of(lateral.call());
        }
        return node instanceof Join join ? List.of(join.getCondition()) : List.of();
    }

    /** The operator over other inputs of the same shape. */
    public static RelNode withInputs(RelNode node, List<RelNode> inputs) {
        return inputs.equals(node.getInputs()) ? node : node.copy(node.getTraitSet(), inputs);
    }

    /** The operator over what the function makes of each of its inputs. */
    public static RelNode mapInputs(RelNode node, UnaryOperator<RelNode> change) {
        return withInputs(node, Each.map(node.getInputs(), change));
    }

    /** As {@link #mapInputs}, and then the same for the plans of the operator's own subqueries. */
    public static RelNode mapBelow(RelNode node, UnaryOperator<RelNode> change) {
        RelNode over = mapInputs(node, change);
        return Subquery.within(over).isEmpty() ? over : Subquery.replacePlans(over, change);
    }

    /** Whether the operator's own expressions read a row of an enclosing query. */
    public static boolean readsOuter(RelNode node) {
        return parts(node).anyMatch(OuterValue.class::isInstance);
    }

    /** Whether the rows depend on a row of an enclosing query, or on an enclosing recursion, so that they cannot be computed apart from it. */
    public static boolean isCorrelated(RelNode plan) {
        return readsOuterAnywhere(plan) || WorkingRows.areReadBy(plan);
    }

    private static boolean readsOuterAnywhere(RelNode plan) {
        return readsOuter(plan) || plan.getInputs().stream().anyMatch(Plans::readsOuterAnywhere);
    }

    /** The nodes of an operator's own expressions. */
    public static Stream<RexNode> parts(RelNode node) {
        return expressions(node).stream().flatMap(value -> Expressions.parts(value).stream());
    }

    public static boolean has(RelNode plan, Predicate<RelNode> test) {
        return operators(plan).stream().anyMatch(test);
    }

    public static <T> List<T> all(RelNode plan, Class<T> kind) {
        return operators(plan).stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    /** Every operator of the plan, those of its subqueries too, parents first. */
    public static List<RelNode> operators(RelNode plan) {
        List<RelNode> found = new ArrayList<>(List.of(plan));
        for (int next = 0; next < found.size(); next++) {
            RelNode node = found.get(next);
            found.addAll(node.getInputs());
            Subquery.within(node).forEach(subquery -> found.add(subquery.plan()));
        }
        return found;
    }
}
