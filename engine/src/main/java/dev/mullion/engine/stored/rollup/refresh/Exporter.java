package dev.mullion.engine.stored.rollup.refresh;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Sink;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.SourceSchema;
import dev.mullion.engine.source.TableName;
import dev.mullion.engine.store.StoreRows;
import dev.mullion.engine.store.Transaction;
import dev.mullion.engine.stored.range.TickRanges;
import dev.mullion.engine.stored.range.Ticks;
import dev.mullion.engine.stored.rollup.state.Export;
import dev.mullion.engine.stored.rollup.state.Rollup;
import dev.mullion.engine.stored.rollup.state.RollupDefinition;
import dev.mullion.engine.stored.rollup.state.RollupRegistry;
import dev.mullion.plan.Column;
import dev.mullion.plan.Each;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scan;
import dev.mullion.plan.type.Kind;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/**
 * Keeps a rollup's copies in step. Each copy holds a mark that says which version it is; one whose mark is not the
 * expected, after a crash or a restore, is written whole. The caller holds the rollup's turn.
 */
public record Exporter(RollupQueries queries) {
    private static final String KIND = "rollup";

    /** Keeps other features from writing to the copies. */
    public void claimTargets() {
        queries.engine()
                .sinkOwners()
                .add(
                        KIND,
                        table -> queries.registry().all().stream()
                                .filter(rollup -> find(rollup, table).isPresent())
                                .map(Rollup::name)
                                .findFirst());
    }

    /** Starts a copy, or goes on with one, and gives the number of rows written. */
    public long export(Rollup earlier, TableName target, QueryScope scope) {
        RollupRegistry registry = queries.registry();
        Rollup rollup = RollupTable.loaded(
                registry, registry.current(earlier.definition()).definition());
        Optional<Export> known = find(rollup, target);
        if (known.isPresent()) {
            return write(rollup, known.get(), scope);
        }
        requireFree(rollup, target, scope);
        Export export = new Export(target, TickRanges.ALL, 0);
        // First, so that a crash leaves no copy that nothing owns.
        record(rollup, target, Optional.of(export));
        try {
            return write(rollup, export, scope);
        } catch (MullionException failure) {
            if (!(queries.requireSource(target) instanceof Sink.Folders)) {
                record(rollup, target, Optional.empty());
            }
            throw failure;
        }
    }

    /** Stops writing a copy, and leaves its rows. */
    public void stop(Rollup rollup, TableName target, QueryScope scope) {
        if (find(rollup, target).isEmpty()) {
            throw ErrorCode.UNKNOWN_TABLE.error(rollup.name() + " is not exported to " + target);
        }
        record(rollup, target, Optional.empty());
        try {
            Source source = queries.requireSource(target);
            if (!(source instanceof Sink.Folders)) {
                Sink.of(source).forget(sinkTarget(rollup, target), writer(rollup));
            }
        } catch (MullionException failure) {
            scope.warn("the mark of " + target + " was left in its source: " + failure.detail());
        }
    }

    /** Writes what each copy lacks. One that fails is tried again after the next refresh. */
    void keepInStep(Rollup earlier, QueryScope scope) {
        Rollup rollup = queries.registry().current(earlier.definition());
        for (Export export : rollup.exports()) {
            try {
                if (!export.pending().isEmpty()) {
                    write(rollup, export, scope);
                }
            } catch (MullionException failure) {
                scope.check();
                String detail =
                        "the export of " + rollup.name() + " to " + export.target() + " is behind: " + failure.detail();
                scope.warn(detail);
                queries.registry().fail(rollup, failure.code().error(detail));
            }
        }
    }

    private long write(Rollup rollup, Export export, QueryScope scope) {
        queries.registry().activity(rollup).status("exporting");
        Source source = queries.requireSource(export.target());
        // Two stores restored from one backup would count alike.
        long version = ThreadLocalRandom.current().nextLong();
        long rows;
        try (Transaction transaction = queries.registry().begin()) {
            rows = source instanceof Sink.Folders folders
                    ? new ParquetCopy(
                                    rollup.definition(),
                                    folders.folder(export.target().table()),
                                    transaction,
                                    scope)
                            .write(export, version)
                    : writeTable(rollup, export, version, transaction, scope);
        }
        record(rollup, export.target(), Optional.of(new Export(export.target(), TickRanges.NONE, version)));
        return rows;
    }

    private long writeTable(Rollup rollup, Export export, long version, Transaction transaction, QueryScope scope) {
        RollupDefinition definition = rollup.definition();
        Sink sink = Sink.of(queries.requireSource(export.target()));
        Sink.Target target = sinkTarget(rollup, export.target());
        sink.prepare(target);
        long count = 0;
        try (Sink.Write write = sink.begin(target, writer(rollup), scope)) {
            TickRanges buckets = write.mark().equals(Optional.of(Long.toString(export.version())))
                    ? export.pending().widenedTo(1000)
                    : TickRanges.ALL;
            delete(write, target.columns().get(definition.bucket()), definition.asValues(buckets));
            String query = "SELECT " + StoreRows.names(target.columns().size()) + " FROM " + definition.storage()
                    + " WHERE " + buckets.sql(RollupDefinition.TICK);
            count += StoreRows.read(transaction, query, Each.map(target.columns(), Column::type))
                    .drainTo(write::insert);
            write.commit(Long.toString(version));
        }
        return count;
    }

    private static void delete(Sink.Write write, Column column, TickRanges values) {
        if (values.equals(TickRanges.ALL)) {
            write.deleteAll();
            return;
        }
        if (values.contains(Ticks.NULL)) {
            write.deleteNulls(column.name());
        }
        Kind kind = Kind.of(column.type());
        for (TickRanges.Span span : values.minus(TickRanges.NULLS).spans()) {
            write.delete(
                    column.name(),
                    Ticks.isFinite(span.from()) ? Ticks.value(span.from(), kind) : null,
                    Ticks.isFinite(span.to()) ? Ticks.value(span.to(), kind) : null);
        }
    }

    /** An export deletes rows, so it never takes over anything that has some. */
    private void requireFree(Rollup rollup, TableName target, QueryScope scope) {
        Source source = queries.requireSource(target);
        queries.engine().sinkOwners().requireFree(KIND, target);
        for (Rollup other : queries.registry().all()) {
            if (find(other, target).isPresent() || other.definition().tables().contains(target)) {
                throw ErrorCode.DUPLICATE_NAME.error(target + " is already written or read by rollup " + other.name());
            }
        }
        SourceSchema tables = queries.engine().catalog().within(scope).schema(source.name());
        boolean taken;
        if (source instanceof Sink.Folders folders) {
            taken = !ParquetCopy.isEmpty(folders.folder(target.table()))
                    || tables.schema(target.schema()).names().contains(target.table());
        } else {
            taken = !Sink.of(source).prepare(sinkTarget(rollup, target))
                    && queries.hasRows(
                            Scan.of(Plans.newCluster(), tables.table(target.schema(), target.table()), List.of(0)),
                            scope);
        }
        if (taken) {
            throw ErrorCode.DUPLICATE_NAME.error(target + " is not empty; export to a new or empty table");
        }
    }

    private void record(Rollup rollup, TableName target, Optional<Export> export) {
        queries.registry()
                .update(
                        rollup,
                        (now, transaction) -> now.withExports(Stream.concat(
                                        now.exports().stream()
                                                .filter(other -> !other.target().equals(target)),
                                        export.stream())
                                .toList()));
    }

    private static Optional<Export> find(Rollup rollup, TableName target) {
        return Each.first(rollup.exports(), export -> export.target().equals(target));
    }

    private static Sink.Target sinkTarget(Rollup rollup, TableName target) {
        return new Sink.Target(
                target.schema(), target.table(), rollup.definition().selectedColumns());
    }

    private static String writer(Rollup rollup) {
        return rollup.definition().storage();
    }
}
