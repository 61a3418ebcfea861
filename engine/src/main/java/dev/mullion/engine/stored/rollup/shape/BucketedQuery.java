package dev.mullion.engine.stored.rollup.shape;

import com.google.common.hash.Hashing;
import dev.mullion.dialects.capability.SqlTable;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.plan.rewrite.PruneColumns;
import dev.mullion.engine.source.TableName;
import dev.mullion.engine.stored.range.BucketGrid;
import dev.mullion.engine.stored.range.BucketGrids;
import dev.mullion.engine.stored.range.TickRanges;
import dev.mullion.plan.Column;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.InlineRows;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scan;
import dev.mullion.plan.Scans;
import dev.mullion.plan.SourceTable;
import dev.mullion.plan.type.Types;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.jspecify.annotations.Nullable;

/**
 * A query in which each bucket's rows depend only on the raw rows of that bucket, and on other tables. Not safe to
 * share between threads.
 *
 * @param plan gives the query's columns, and after them those that only the {@link TopGrouping} needs
 * @param bucket the column that holds the bucket's start
 * @param time the index of the time among the columns of {@code raw}
 * @param core empty unless the query is a plain aggregate
 */
public record BucketedQuery(
        RelNode plan,
        List<String> labels,
        int bucket,
        SourceTable raw,
        int time,
        BucketGrid grain,
        Optional<TopGrouping> core) {
    /** Tells the grid of a column that holds starts of buckets already, as a rollup's does. */
    public interface KnownGrains {
        Optional<BucketGrid> of(SourceTable table, int column);
    }

    private record Candidate(int column, ColumnLineage lineage, BucketGrid grain) {
        int time() {
            return lineage.scan().indexes().get(((RexInputRef) lineage.time()).getIndex());
        }
    }

    /** Fails, with the reason, for a query whose buckets are not independent. */
    public static BucketedQuery of(RelNode bound, List<String> labels, KnownGrains known) {
        Candidate found = bucketOf(bound, known);
        SourceTable raw = found.lineage().scan().table();
        if (Collections.frequency(TableName.within(bound), TableName.of(raw)) > 1) {
            throw dependent("it reads " + TableName.of(raw) + " twice, so a row can change other buckets than its own");
        }
        if (!Plans.operators(bound).stream()
                .flatMap(operator -> Plans.expressions(operator).stream())
                .allMatch(RexUtil::isDeterministic)) {
            throw dependent("it is random, so a bucket changes with no change in its rows");
        }
        Optional<TopGrouping> core = TopGrouping.of(bound);
        return new BucketedQuery(
                core.map(TopGrouping::plan).orElse(bound),
                labels,
                found.column(),
                raw,
                found.time(),
                found.grain(),
                core);
    }

    public static MullionException dependent(String reason) {
        return ErrorCode.UNSUPPORTED.error("this query's buckets cannot be computed one by one: " + reason);
    }

    public Column timeColumn() {
        return raw.columns().get(time);
    }

    /** The raw table, and then the others. */
    public List<TableName> tables() {
        return Stream.concat(Stream.of(TableName.of(raw)), TableName.within(plan).stream())
                .distinct()
                .toList();
    }

    /** The plan over only the raw rows whose time is in the ranges, with each table replaced as the function says. */
    public RelNode over(TickRanges ranges, UnaryOperator<SourceTable> tables) {
        return Scans.replace(plan, scan -> {
            Scan replaced = scan.reading(tables.apply(scan.table()));
            return TableName.of(scan.table()).equals(TableName.of(raw))
                    ? Plans.filter(
                            replaced,
                            List.of(ranges.condition(
                                    Expressions.column(replaced, scan.indexes().indexOf(time)))))
                    : replaced;
        });
    }

    /** The start of the bucket of a value of the time column's type. */
    public RexNode bucketOf(RexNode value) {
        return Expressions.substitute(
                ColumnLineage.of(plan, bucket).orElseThrow().expression(), reference -> value);
    }

    /** The columns of one of its tables that the query reads. */
    public List<Integer> columnsRead(SourceTable table) {
        return Scans.within(PruneColumns.whole(plan)).stream()
                .filter(scan -> TableName.of(scan.table()).equals(TableName.of(table)))
                .flatMap(scan -> scan.indexes().stream())
                .distinct()
                .toList();
    }

    /** Differs when the same text has come to mean something else, as it does when a view is replaced. */
    public String digest() {
        StringBuilder text = new StringBuilder();
        for (RelNode operator : Plans.operators(PruneColumns.whole(plan))) {
            if (operator instanceof InlineRows inline) {
                inline.rows().forEach(row -> text.append(Arrays.deepToString(row.toArray())));
            } else if (operator instanceof Scan scan) {
                text.append(TableName.of(scan.table()));
                text.append(scan.table() instanceof SqlTable table ? table.definition() : "");
                scan.columns().forEach(column -> text.append(column.name()).append(Types.name(column.type())));
            } else {
                text.append(operator.getRelTypeName());
                operator.explain(new Terms(text));
            }
        }
        // A subquery's operator is named by a counter.
        String steady = text.toString().replaceAll("\\$(VALUE|EXISTS|IN)\\d+", "$1");
        return Hashing.sha256().hashString(steady, StandardCharsets.UTF_8).toString();
    }

    private static Candidate bucketOf(RelNode bound, KnownGrains known) {
        List<Candidate> candidates = new ArrayList<>();
        for (int column = 0; column < Plans.width(bound); column++) {
            int index = column;
            ColumnLineage.of(bound, column)
                    .filter(ColumnLineage::grouped)
                    .flatMap(lineage -> grainOf(lineage, known).map(grain -> new Candidate(index, lineage, grain)))
                    .ifPresent(candidates::add);
        }
        if (candidates.isEmpty()) {
            throw ErrorCode.INVALID_GROUPING.error(
                    "a rollup must group by a bucket and select it: TIME_BUCKET, DATE_TRUNC or a cast to DATE, applied"
                            + " directly to a table's date or timestamp column");
        }
        return candidates.stream()
                .filter(candidate -> candidate.lineage().objection().isEmpty())
                .min(Comparator.comparingLong(candidate -> candidate.grain().shortest()))
                .orElseThrow(
                        () -> dependent(candidates.get(0).lineage().objection().orElseThrow()));
    }

    private static Optional<BucketGrid> grainOf(ColumnLineage lineage, KnownGrains known) {
        Optional<BucketGrid> ready = lineage.expression() instanceof RexInputRef bare
                ? known.of(lineage.scan().table(), lineage.scan().indexes().get(bare.getIndex()))
                : Optional.empty();
        return ready.or(() -> BucketGrids.of(lineage.expression(), lineage.time()));
    }

    /** Writes what an operator says of itself, without its inputs. */
    private record Terms(StringBuilder text) implements RelWriter {
        @Override
        public void explain(RelNode operator, List<org.apache.calcite.util.Pair<String, @Nullable Object>> values) {
            values.forEach(value -> item(value.left, value.right));
        }

        @Override
        public org.apache.calcite.sql.SqlExplainLevel getDetailLevel() {
            return org.apache.calcite.sql.SqlExplainLevel.EXPPLAN_ATTRIBUTES;
        }

        @Override
        public RelWriter item(String term, @Nullable Object value) {
            text.append(term)
                    .append('=')
                    .append(value instanceof RelNode ? "" : value)
                    .append(';');
            return this;
        }

        @Override
        public RelWriter done(RelNode operator) {
            return this;
        }
    }
}
