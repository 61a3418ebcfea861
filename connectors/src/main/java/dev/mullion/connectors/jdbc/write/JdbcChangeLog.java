package dev.mullion.connectors.jdbc.write;

import com.google.common.primitives.ImmutableLongArray;
import dev.mullion.connectors.jdbc.write.Triggers.Site;
import dev.mullion.connectors.jdbc.write.Triggers.Soundness;
import dev.mullion.dialects.capability.NativeColumn;
import dev.mullion.dialects.capability.SqlTable;
import dev.mullion.dialects.capability.StoredColumn;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.ChangeLog;
import dev.mullion.engine.source.Inquiry;
import dev.mullion.engine.source.Translation;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scan;
import dev.mullion.plan.SourceTable;
import dev.mullion.plan.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A log table that triggers append to. Ids are given out in no order of commits, so nothing is concluded from them: an
 * entry stays until it has been read and acknowledged by its own id.
 */
record JdbcChangeLog(WritableDatabase database, Triggers triggers) implements ChangeLog {
    /** Entries past this many stay for the next refresh, which finds their buckets unchanged. */
    private static final int MOST_ACKNOWLEDGED = 2_000_000;

    private static final int IDS_IN_A_STATEMENT = 1000;

    @Override
    public void install(Watch watch, Optional<String> column, long cellMicros) {
        Site site = new Site(watch, database.dialect());
        Optional<NativeColumn> time =
                time(watch, column, Inquiry.anew(new QueryScope())).map(StoredColumn::origin);
        remove(watch);
        try (WriteConnection loan = database.borrow()) {
            List<String> statements = triggers.install(loan, site, time, cellMicros);
            // SQLite does not wait for its write lock in a transaction that has already read.
            loan.commit();
            statements.forEach(loan::update);
            loan.commit();
        }
    }

    @Override
    public Changes read(Watch watch, Optional<String> column, Consumer<@Nullable Object> times, QueryScope scope) {
        Site site = new Site(watch, database.dialect());
        Optional<StoredColumn> time = time(watch, column, Inquiry.of(scope));
        Reading reading = new Reading(site);
        Optional<MullionException> failure = Optional.empty();
        try {
            reading.take(time, times, scope);
        } catch (MullionException unreadable) {
            scope.check();
            if (unreadable.code() == ErrorCode.MISFIT) {
                // The row may since have been mended, and its entry must not fail every later reading.
                reading = new Reading(site);
                reading.take(Optional.empty(), times, scope);
            } else {
                failure = Optional.of(unreadable);
            }
        }
        // After the entries, so that it vouches for all the time before they were read.
        try (WriteConnection loan = database.loans().apply(scope)) {
            reading.soundness = triggers.soundness(loan, site, time.map(StoredColumn::origin));
        }
        if (failure.isPresent() && !reading.soundness.equals(Soundness.BROKEN)) {
            throw failure.get();
        }
        return reading;
    }

    @Override
    public void remove(Watch watch) {
        try (WriteConnection loan = database.borrow()) {
            for (String statement : triggers.remove(new Site(watch, database.dialect()))) {
                loan.update(statement);
                loan.commit();
            }
        }
    }

    private Optional<StoredColumn> time(Watch watch, Optional<String> column, Inquiry inquiry) {
        SqlTable table = (SqlTable) database.source().schema(inquiry).table(watch.schema(), watch.table());
        if (!table.definition().isEmpty()) {
            throw ErrorCode.UNSUPPORTED.error(
                    table.source() + "." + table.name() + " is a query, and can have no triggers");
        }
        return column.map(name -> table.stored().stream()
                .filter(each -> each.column().name().equals(name))
                .findFirst()
                .orElseThrow(() -> ErrorCode.UNKNOWN_COLUMN.error(
                        table.source() + "." + table.name() + " has no column " + name)));
    }

    private final class Reading implements Changes {
        private final Site site;
        private final ImmutableLongArray.Builder ids = ImmutableLongArray.builder();
        private int count;
        private boolean everything;
        private boolean truncated;
        private long position;
        private Soundness soundness = Soundness.BROKEN;

        Reading(Site site) {
            this.site = site;
        }

        /** Reads the log as a query would, so that a time in it becomes what it does in the table. */
        void take(Optional<StoredColumn> time, Consumer<@Nullable Object> times, QueryScope scope) {
            List<StoredColumn> columns = new ArrayList<>(List.of(number("id"), number("note")));
            time.ifPresent(stored -> columns.add(new StoredColumn(
                            stored.column(),
                            renamed(stored.origin()),
                            stored.read(),
                            stored.compared(),
                            stored.fetched(),
                            false,
                            false)
                    .mayBeNull()));
            SourceTable log = new SqlTable(
                    database.source().name(),
                    site.watch().schema(),
                    site.logName(),
                    columns,
                    OptionalLong.empty(),
                    Map.of(),
                    "");
            Translation scan = database.source().convention().translate(Scan.of(Plans.newCluster(), log), scope);
            scan.streamed().orElseThrow().open(scope).forEachRow(entry -> take(entry, times));
            scope.check();
        }

        private void take(List<@Nullable Object> entry, Consumer<@Nullable Object> times) {
            long id = (Long) Objects.requireNonNull(entry.get(0));
            Object note = entry.get(1);
            if (id == Triggers.POSITION_ROW) {
                position = (Long) Objects.requireNonNull(note);
                return;
            }
            if (count < MOST_ACKNOWLEDGED) {
                ids.add(id);
                count++;
            }
            truncated |= Objects.equals(note, Triggers.TRUNCATED);
            if (note != null || entry.size() == 2) {
                everything = true;
            } else {
                times.accept(entry.get(2));
            }
        }

        @Override
        public boolean everything() {
            return everything;
        }

        @Override
        public boolean truncated() {
            return truncated;
        }

        @Override
        public String signature() {
            return soundness.signature();
        }

        @Override
        public Optional<String> gap() {
            return soundness.gap();
        }

        @Override
        public long position() {
            return position;
        }

        @Override
        public boolean isEmpty() {
            return count == 0;
        }

        @Override
        public void acknowledge(long next) {
            ImmutableLongArray all = ids.build();
            try (WriteConnection loan = database.borrow()) {
                loan.update("UPDATE " + site.log() + " SET note = " + next + " WHERE id = " + Triggers.POSITION_ROW);
                for (int from = 0; from < all.length(); from += IDS_IN_A_STATEMENT) {
                    loan.update(all.subArray(from, Math.min(all.length(), from + IDS_IN_A_STATEMENT)).stream()
                            .mapToObj(Long::toString)
                            .collect(Collectors.joining(", ", triggers.deleteFrom(site) + " WHERE id IN (", ")")));
                }
                loan.commit();
            }
        }

        private StoredColumn number(String name) {
            return StoredColumn.of(
                    new NativeColumn(site.logName(), name, java.sql.Types.BIGINT, "BIGINT", 0, 0, true, ""),
                    Types.BIGINT);
        }

        private static NativeColumn renamed(NativeColumn time) {
            return new NativeColumn(
                    time.table(),
                    "moment",
                    time.jdbcType(),
                    time.typeName(),
                    time.precision(),
                    time.scale(),
                    true,
                    time.collation());
        }
    }
}
