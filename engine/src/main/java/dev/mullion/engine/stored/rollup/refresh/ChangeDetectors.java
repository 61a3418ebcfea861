package dev.mullion.engine.stored.rollup.refresh;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.Suggestions;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.PartedTable;
import dev.mullion.engine.source.TableName;
import dev.mullion.engine.stored.range.TickRanges;
import dev.mullion.engine.stored.range.Ticks;
import dev.mullion.engine.stored.rollup.shape.BucketedQuery;
import dev.mullion.engine.stored.rollup.state.Rollup;
import dev.mullion.engine.stored.rollup.state.RollupOptions;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Column;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scan;
import dev.mullion.plan.SourceTable;
import dev.mullion.plan.type.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** The ways to find changed buckets by a table's modification times or its files, and the buckets whose rows are gone. */
record ChangeDetectors(
        RollupQueries queries, Rollup rollup, BucketedQuery shape, DetectorNotes notes, QueryScope scope) {
    private static final String FILE = "file:";

    private static final int SPANS_OF_A_FILE = 32;

    /** The index of the raw table's column that {@code detect = 'column:...'} names. */
    static int modificationColumn(RollupOptions options, SourceTable raw) {
        List<String> names = Each.map(raw.columns(), Column::name);
        Name name = options.column();
        int index = names.indexOf(name.among(names)
                .orElseThrow(() -> ErrorCode.UNKNOWN_COLUMN.error(
                        TableName.of(raw) + " has no column " + name + Suggestions.didYouMean(name.text(), names))));
        if (!Ticks.isTime(Kind.of(raw.columns().get(index).type()))) {
            throw ErrorCode.TYPE_MISMATCH.error("detect needs a date or timestamp, which " + name + " is not");
        }
        return index;
    }

    /** The buckets with rows modified since the last refresh, or shortly before. */
    TickRanges byColumn() {
        int column = modificationColumn(rollup.options(), shape.raw());
        Kind kind = Kind.of(shape.raw().columns().get(column).type());
        String key = "modified:" + column;
        long latest = notes.number(key).orElse(Ticks.MINUS_INFINITY);
        long seenAt = notes.number("seen").orElse(Ticks.of(Instant.now()));
        Duration overlap = rollup.options().overlap();
        // A refresh that came a whole overlap after that time was seen has found every row up to it.
        boolean settled = kind != Kind.DATE
                && Ticks.isFinite(latest)
                && Ticks.before(rollup.contents().refreshed(), overlap.plusSeconds(1)) > seenAt;
        RelNode scan = Scan.of(shape.plan().getCluster(), shape.raw());
        RexNode modified = Expressions.column(scan, column);
        TickRanges since = TickRanges.from(settled ? latest + 1 : Ticks.before(latest, overlap));
        Map<Long, List<@Nullable Object>> buckets = queries.byBucket(
                rollup.definition(),
                shape,
                Plans.filter(scan, List.of(since.condition(modified))),
                shape.time(),
                List.of(modified),
                List.of(Aggregation.MAX),
                scope);
        // One row from the future must not hide all that come before its time.
        long now = Ticks.at(Instant.now(), kind, rollup.definition().zone());
        long newest = buckets.values().stream()
                .mapToLong(row -> Ticks.of(row.get(1)))
                .filter(tick -> tick <= now)
                .reduce(latest, Math::max);
        notes.put("seen", notes.put(key, newest) ? Ticks.of(Instant.now()) : seenAt);
        return notes.number(key).isEmpty() ? TickRanges.ALL : shape.grain().holding(buckets.keySet());
    }

    /**
     * The buckets in which a new, changed or removed file has or had rows. Other files are not read.
     *
     * @param spans is given the buckets of each file that is there
     */
    TickRanges byFiles(PartedTable table, Map<String, TickRanges> spans) {
        Map<String, String> old = notes.under(FILE);
        List<TickRanges.Span> changed = new ArrayList<>();
        table.stamps().forEach((file, stamp) -> {
            String prefix = stamp + ";";
            TickRanges held;
            if (old.getOrDefault(file, "").startsWith(prefix)) {
                held = decode(Objects.requireNonNull(old.remove(file)));
            } else {
                RelNode scan = Scan.of(shape.plan().getCluster(), table.only(Set.of(file)), List.of(shape.time()));
                held = shape.grain()
                        .holding(queries.byBucket(rollup.definition(), shape, scan, 0, List.of(), List.of(), scope)
                                .keySet())
                        .widenedTo(SPANS_OF_A_FILE);
                changed.addAll(held.spans());
            }
            spans.put(file, held);
            notes.put(
                    FILE + file,
                    held.spans().stream()
                            .map(span -> span.from() + " " + span.to())
                            .collect(Collectors.joining(",", prefix, "")));
        });
        old.values().forEach(note -> changed.addAll(decode(note).spans()));
        return new TickRanges(changed);
    }

    /**
     * The stored buckets from which the source has dropped its oldest rows.
     *
     * @param recomputed what this refresh computes, which may bring older rows to light
     */
    TickRanges pastRetention(TickRanges recomputed) {
        Optional<Long> before = notes.number("oldest").filter(tick -> tick != Ticks.END);
        TickRanges upToThen = TickRanges.before(before.filter(Ticks::isFinite).orElse(Ticks.MINUS_INFINITY) + 1);
        // Finding one row is quick even where finding the least is not.
        boolean still = before.filter(Ticks::isFinite).isPresent()
                && recomputed.intersect(upToThen).isEmpty()
                && queries.hasRows(RollupQueries.times(shape, upToThen), scope);
        long oldest = still ? before.orElseThrow() : queries.extreme(shape, Aggregation.MIN, scope);
        notes.put("oldest", oldest);
        long first = oldest == Ticks.END ? oldest : shape.grain().floor(oldest);
        TickRanges gone =
                TickRanges.of(rollup.contents().earliest(), first).union(TickRanges.of(before.orElse(oldest), oldest));
        return shape.grain().touched(gone);
    }

    private static TickRanges decode(String note) {
        return new TickRanges(
                Stream.of(note.substring(note.lastIndexOf(';') + 1).split(",", -1))
                        .filter(span -> !span.isEmpty())
                        .map(span -> span.split(" ", -1))
                        .map(ends -> new TickRanges.Span(Long.parseLong(ends[0]), Long.parseLong(ends[1])))
                        .toList());
    }
}
