package dev.mullion.engine.plan.physical;

import dev.mullion.dialects.write.NamedRelation;
import dev.mullion.engine.plan.cost.RowEstimates;
import dev.mullion.engine.plan.place.Placement;
import dev.mullion.engine.plan.rewrite.JoinReduction;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Fragment;
import dev.mullion.engine.source.ParallelReads;
import dev.mullion.engine.source.Remote;
import dev.mullion.plan.Each;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Recursion;
import dev.mullion.plan.Series;
import dev.mullion.plan.SharedRows;
import dev.mullion.plan.SortKey;
import dev.mullion.plan.Subquery;
import dev.mullion.plan.WindowCall;
import dev.mullion.plan.Windowing;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;

/** Settles how a placed plan runs: which operators go to the executor and which to Java, and how each source is read. */
public final class PhysicalPlanner {
    private final KeyFilters keyFilters;
    private final ParallelReads parallelReads;
    private final boolean hasStages;
    private final Map<Object, RelNode> shared = new LinkedHashMap<>();
    private final ConnectionNeeds connections;

    private PhysicalPlanner(RelNode plan, JoinReduction reduction, ParallelReads when, QueryScope scope) {
        // One connection gives plain rows faster than a client takes them, and in the table's order.
        boolean plain = when == ParallelReads.AUTO
                && plan instanceof Remote whole
                && !Plans.has(whole.plan(), Windowing.class::isInstance);
        this.parallelReads = plain ? ParallelReads.NEVER : when;
        this.keyFilters = new KeyFilters(plan, reduction, scope);
        this.hasStages = Plans.has(plan, node -> node instanceof Series || node instanceof Windowing);
        List<Remote> parts = new ArrayList<>();
        collect(plan, parts);
        this.connections = ConnectionNeeds.of(parts, scope.isNested());
    }

    public static PhysicalPlan plan(
            Placement placement, JoinReduction reduction, ParallelReads when, QueryScope scope) {
        PhysicalPlanner planner = new PhysicalPlanner(placement.plan(), reduction, when, scope);
        List<PhysicalPlan.SharedTable> shared = Each.map(
                planner.shared.entrySet(),
                table -> new PhysicalPlan.SharedTable(table.getKey(), planner.stream(table.getValue(), false)));
        return new PhysicalPlan(
                placement,
                shared,
                planner.stream(placement.plan(), false),
                planner.connections,
                planner.flow(placement.plan()).endless());
    }

    /** The parts of a placement that would be sent the keys of others. */
    public static Set<Remote> narrowed(Placement placement, JoinReduction reduction, QueryScope scope) {
        return new KeyFilters(placement.plan(), reduction, scope)
                .all().stream().map(KeyFilter::to).collect(Collectors.toSet());
    }

    /** Finds the parts that are read. Of a shared table's uses, only the first has its own query run. */
    private void collect(RelNode node, List<Remote> parts) {
        if (node instanceof Remote remote) {
            parts.add(remote);
        } else if (!(node instanceof SharedRows use)) {
            node.getInputs().forEach(input -> collect(input, parts));
            Subquery.within(node).forEach(subquery -> collect(subquery.plan(), parts));
        } else if (!shared.containsKey(use.table())) {
            collect(use.getInput(), parts);
            shared.put(use.table(), use.getInput());
        }
    }

    /** The step that gives an operator's rows to Java. It is sliced if a step above it already cuts up its generator. */
    private Step.Streaming stream(RelNode node, boolean sliced) {
        RowFlow flow = flow(node);
        if (!sliced && flow.generator().isPresent()) {
            return new Step.Slices(flow.generator().get(), stream(node, true));
        }
        if (flow.java().isEmpty()) {
            return leaf(node).orElse(null) instanceof Step.Streaming step ? step : query(node, List.of(), sliced);
        }
        JavaOperator kind = flow.java().get();
        if (kind != JavaOperator.SORTING_WINDOW) {
            return new Step.InJava(node, kind, stream(node.getInput(0), sliced));
        }
        WindowCall call = ((Windowing) node).call();
        List<SortKey> keys = Each.concat(Each.map(call.partition(), SortKey::ascending), call.order());
        return new Step.InJava(node, kind, query(node.getInput(0), keys, false));
    }

    private Optional<Step> leaf(RelNode node) {
        if (node instanceof Remote remote) {
            return Optional.of(
                    remote.fragment() instanceof Fragment.Streamed fragment
                            ? read(remote, fragment)
                            : new Step.FileRead(remote, (Fragment.Embedded) remote.fragment()));
        }
        if (node instanceof SharedRows use) {
            return Optional.of(new Step.ReadCopy(use));
        }
        return node instanceof Series series ? Optional.of(new Step.Generate(series)) : Optional.empty();
    }

    private Step read(Remote remote, Fragment.Streamed fragment) {
        Optional<Fragment.Split> split = parallelReads == ParallelReads.NEVER
                ? Optional.empty()
                : fragment.split(parallelReads, operator -> RowEstimates.of(operator) * keyFilters.share(remote));
        return new Step.SourceRead(remote, fragment, split, parallelReads, keyFilters.narrowing(remote));
    }

    /** A leaf of the executor's query, and the step behind it. */
    private record Leaf(NamedRelation relation, Step step, boolean inSubquery) {}

    private ExecutorQuery query(RelNode node, List<SortKey> order, boolean sliced) {
        List<Leaf> leaves = new ArrayList<>();
        RelNode unsorted = body(node, leaves, sliced, false);
        RelNode body = order.isEmpty() ? unsorted : new Ordering(unsorted, order, 0, OptionalLong.empty(), false);
        List<ExecutorQuery.Input> inputs = Each.map(leaves, leaf -> input(leaf, body));
        return new ExecutorQuery(
                node, ExecutorQuery.sql(body), inputs, Threading.of(body, inputs), Lookup.of(body, inputs));
    }

    /** The operators that the executor computes, down to the highest steps of others. */
    private RelNode body(RelNode node, List<Leaf> leaves, boolean sliced, boolean inSubquery) {
        Optional<Step> step = flow(node).java().isPresent() && !Plans.isCorrelated(node)
                ? Optional.of(stream(node, sliced))
                : leaf(node);
        if (step.isPresent()) {
            NamedRelation relation = new NamedRelation(node, "fragment_" + leaves.size());
            leaves.add(new Leaf(relation, step.get(), inSubquery));
            return relation;
        }
        RelNode over =
                Plans.mapInputs(node, input -> body(input, leaves, sliced, inSubquery || node instanceof Recursion));
        return Subquery.within(over).isEmpty()
                ? over
                : Subquery.replacePlans(over, plan -> body(plan, leaves, false, true));
    }

    private ExecutorQuery.Input input(Leaf leaf, RelNode body) {
        RelNode node = leaf.relation().plan();
        // Where connections are short, a stage that holds one must end before another part asks for it.
        boolean stage = leaf.step() instanceof Step.InJava || leaf.step() instanceof Step.Slices;
        boolean first = stage
                ? !connections.readFirst().isEmpty()
                : node instanceof Remote remote && connections.readFirst().contains(remote);
        return new ExecutorQuery.Input(
                leaf.relation().relation(),
                leaf.step(),
                Math.round(Math.ceil(RowEstimates.of(node))),
                first,
                leaf.inSubquery(),
                Plans.has(
                        node instanceof Remote remote ? remote.plan() : node,
                        each -> each instanceof Ordering || each instanceof Series),
                AnyOrder.suitsInput(body, leaf.relation()));
    }

    private RowFlow flow(RelNode node) {
        return hasStages ? RowFlow.of(node, this::passesNoKeys) : RowFlow.UNORDERED;
    }

    /** Both ends of a key filter must be read by one query of the executor. */
    private boolean passesNoKeys(Windowing window) {
        List<Remote> below = Remote.within(window);
        return keyFilters.all().stream()
                .allMatch(filter -> below.contains(filter.from()) == below.contains(filter.to()));
    }
}
