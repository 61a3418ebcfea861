package dev.mullion.engine.admin.dictionary;

import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.MullionException;
import dev.mullion.plan.Column;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scan;
import dev.mullion.plan.Scans;
import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Gives rows to the dictionary's tables in one plan. Describing a table is costly, so only those that can matter are described. */
record Filling(
        Inventory inventory,
        Function<DictionaryTable, Contents<?, ?>> contents,
        Function<RelNode, BatchStream> runner) {
    private static final Column PLACE = new Column("place", Types.INTEGER, false);

    RelNode of(RelNode unfilled) {
        RelNode plan = Scans.replace(unfilled, scan -> DictionaryTable.isReadBy(scan) ? ifCheap(scan) : scan);
        // One at a time, since each may narrow those that are joined to it.
        for (Optional<RelNode> next = firstLeft(plan); next.isPresent(); next = firstLeft(plan)) {
            Scan costly = (Scan) next.get();
            Contents<?, ?> objects = contentsOf(costly);
            RelNode filled = filled(costly, objects, worthDescribing(plan, costly, objects));
            plan = Scans.replace(plan, scan -> scan.equals(costly) ? filled : scan);
        }
        return plan;
    }

    private static Optional<RelNode> firstLeft(RelNode plan) {
        return Each.first(Plans.operators(plan), DictionaryTable::isReadBy);
    }

    /** A scan that stays is copied, so that no two places in the plan share it. */
    private RelNode ifCheap(Scan scan) {
        Contents<?, ?> objects = contentsOf(scan);
        return objects.needed(all(objects)).stream().allMatch(inventory::isDescribed)
                ? filled(scan, objects, all(objects))
                : scan.copy(scan.getCluster(), scan.indexes());
    }

    private RelNode filled(Scan scan, Contents<?, ?> objects, List<Integer> places) {
        inventory.describe(objects.needed(places));
        DictionaryTable table = (DictionaryTable) scan.table();
        return Scan.of(
                scan.getCluster(), new FilledTable(table, scan.columns(), objects.rows(table, scan.columns(), places)));
    }

    /** Runs what the plan demands of the scan's rows on their outlines, in which the other columns are NULL. */
    private List<Integer> worthDescribing(RelNode plan, Scan scan, Contents<?, ?> objects) {
        List<Column> columns = scan.columns();
        IntPredicate outlined =
                column -> objects.outline().containsKey(columns.get(column).name());
        List<RexNode> demands = Each.filter(
                ScanDemands.on(scan, plan),
                demand -> Expressions.inputs(demand).asList().stream().allMatch(outlined::test));
        if (demands.isEmpty()) {
            return all(objects);
        }
        List<List<@Nullable Object>> outlines = Each.map(
                all(objects),
                place -> Each.<@Nullable Object>index(
                        columns.size() + 1,
                        column -> column == columns.size()
                                ? place
                                : outlined.test(column) ? objects.outlined(place, columns.get(column)) : null));
        RelNode rows = Scan.of(
                scan.getCluster(),
                new FilledTable((DictionaryTable) scan.table(), Each.concat(columns, List.of(PLACE)), outlines));
        SortedSet<Integer> places = new TreeSet<>();
        try {
            runner.apply(Plans.pick(Plans.filter(rows, demands), List.of(columns.size())))
                    .forEachRow(row -> places.add((Integer) Objects.requireNonNull(row.get(0))));
        } catch (MullionException failure) {
            // A condition may fail on a row that the whole plan would never have put to it.
            inventory.viewpoint().scope().check();
            return all(objects);
        }
        return List.copyOf(places);
    }

    private Contents<?, ?> contentsOf(Scan scan) {
        return contents.apply((DictionaryTable) scan.table());
    }

    private static List<Integer> all(Contents<?, ?> objects) {
        return Each.index(objects.objects().size(), place -> place);
    }
}
