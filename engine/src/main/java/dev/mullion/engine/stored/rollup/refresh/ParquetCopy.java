package dev.mullion.engine.stored.rollup.refresh;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.store.StoreRows;
import dev.mullion.engine.store.Transaction;
import dev.mullion.engine.stored.range.BucketGrid;
import dev.mullion.engine.stored.range.TickRanges;
import dev.mullion.engine.stored.range.Ticks;
import dev.mullion.engine.stored.rollup.state.Export;
import dev.mullion.engine.stored.rollup.state.RollupDefinition;
import dev.mullion.engine.value.TextValues;
import dev.mullion.plan.type.Types;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A rollup as a folder of Parquet files, one for each hour, day or month. A file is replaced by a rename, so a reader
 * never meets half of one. Names that start with a dot or an underscore are ones that Spark passes over.
 */
final class ParquetCopy {
    private static final String MARK = "_mullion_mark";
    private static final Pattern PART = Pattern.compile("part-(?:null|early|(\\d{4}-\\d\\d-\\d\\dT\\d\\d))\\.parquet");

    private final RollupDefinition definition;
    private final Path folder;
    private final Transaction transaction;
    private final QueryScope scope;
    private final BucketGrid periods;

    ParquetCopy(RollupDefinition definition, Path folder, Transaction transaction, QueryScope scope) {
        this.definition = definition;
        this.folder = folder;
        this.transaction = transaction;
        this.scope = scope;
        long width = definition.grain().shortest();
        this.periods = width >= Ticks.DAY / 2
                ? BucketGrid.ofMonths(1, ZoneOffset.UTC)
                : BucketGrid.ofMicros(width >= 60 * Ticks.SECOND ? Ticks.DAY : Ticks.HOUR, 0, ZoneOffset.UTC);
    }

    static boolean isEmpty(Path folder) {
        try {
            return !Files.exists(folder) || entries(folder).isEmpty();
        } catch (IOException failure) {
            throw unwritable(folder, failure);
        }
    }

    /** Writes the files that hold a pending bucket, and gives the number of their rows. */
    long write(Export export, long version) {
        try {
            Files.createDirectories(folder);
            Path mark = folder.resolve(MARK);
            boolean inStep = Files.exists(mark) && Files.readString(mark).equals(Long.toString(export.version()));
            TickRanges pending = inStep ? periods.touched(export.pending()) : TickRanges.ALL;
            Set<Long> filled = new TreeSet<>(transaction.query(
                    "SELECT DISTINCT tick FROM " + definition.storage() + " WHERE "
                            + pending.sql(RollupDefinition.TICK),
                    row -> periods.floor(row.getLong(1))));
            long rows = 0;
            for (long period : filled) {
                scope.check();
                rows += writeFile(period);
            }
            for (Path file : entries(folder)) {
                if (periodOf(file)
                        .filter(period -> pending.contains(period) && !filled.contains(period))
                        .isPresent()) {
                    Files.delete(file);
                }
            }
            Files.writeString(mark, Long.toString(version));
            return rows;
        } catch (IOException failure) {
            throw unwritable(folder, failure);
        }
    }

    private long writeFile(long period) throws IOException {
        Path draft = folder.resolve(".draft");
        TickRanges.Span span = periods.bucket(period);
        String columns = IntStream.range(0, definition.labels().size())
                .mapToObj(index -> StoreRows.name(index) + " AS "
                        + StoreRows.quote(definition.labels().get(index)))
                .collect(Collectors.joining(", "));
        long rows = transaction.update("COPY (SELECT " + columns + " FROM " + definition.storage() + " AS stored WHERE "
                + TickRanges.of(span.from(), span.to()).sql("stored.tick") + " ORDER BY stored.tick) TO "
                + StoreRows.text(draft.toString())
                + " (FORMAT parquet, USE_TMP_FILE false)");
        try (FileChannel written = FileChannel.open(draft, StandardOpenOption.WRITE)) {
            written.force(true);
        }
        String name = Ticks.isFinite(period)
                ? Ticks.timestamp(period).toString().substring(0, "yyyy-mm-ddThh".length())
                : period == Ticks.NULL ? "null" : "early";
        Files.move(draft, folder.resolve("part-" + name + ".parquet"), StandardCopyOption.ATOMIC_MOVE);
        return rows;
    }

    private static Optional<Long> periodOf(Path file) {
        Matcher name = PART.matcher(String.valueOf(file.getFileName()));
        if (!name.matches()) {
            return Optional.empty();
        }
        return name.group(1) == null
                ? Optional.of(name.group().contains("null") ? Ticks.NULL : Ticks.MINUS_INFINITY)
                : TextValues.tryParse(name.group(1) + ":00", Types.TIMESTAMP, ZoneOffset.UTC)
                        .map(Ticks::of);
    }

    private static List<Path> entries(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.toList();
        }
    }

    private static MullionException unwritable(Path folder, IOException failure) {
        return ErrorCode.SOURCE_FAILED.causedBy(failure, "cannot write " + folder + ": " + failure);
    }
}
