package dev.mullion.connectors.jdbc;

import dev.mullion.connectors.jdbc.driver.Snapshots;
import dev.mullion.dialects.capability.Dialect;
import dev.mullion.dialects.capability.SqlTable;
import dev.mullion.dialects.capability.StoredColumn;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.batch.MergedParts;
import dev.mullion.engine.batch.ParallelParts;
import dev.mullion.engine.plan.cost.RowEstimates;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Fragment;
import dev.mullion.engine.source.ParallelReads;
import dev.mullion.plan.Each;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A fragment read in parts on one snapshot. Where they cannot be set up, it is read whole. */
final class JdbcSplit implements Fragment.Split {
    private static final Logger LOG = LoggerFactory.getLogger(JdbcSplit.class);

    /** The fewest rows for which a part repays its setting up. A window costs the source several times as much a row. */
    private static final double SCANNED_ROWS_A_PART = 150_000;

    private static final double WINDOWED_ROWS_A_PART = 50_000;

    /** A filter that keeps less of a table is better left to an index, or to the source's own workers. */
    private static final double LEAST_SCANNED_SHARE = 0.1;

    /** The source's cores are not known, and ours must keep up with what the parts send. */
    private static final int MOST_PARTS =
            Math.min(8, Math.max(2, Runtime.getRuntime().availableProcessors()));

    private static final int FORCED_PARTS = 3;

    private final JdbcFragment whole;
    private final Snapshots snapshots;
    private final PlanDivision division;
    private final int most;

    /** Stands for a share's condition in the text of {@code part}. No query's own text can hold it. */
    private final String mark = UUID.randomUUID().toString();

    private final JdbcFragment part;

    private JdbcSplit(JdbcFragment whole, Snapshots snapshots, PlanDivision division, int most) {
        this.whole = whole;
        this.snapshots = snapshots;
        this.division = division;
        this.most = most;
        Database database = whole.database();
        RelNode plan = division.part(share(database.dialect()));
        part = JdbcFragment.of(database, whole.config(), plan, database.writer().write(plan));
    }

    static Optional<Fragment.Split> of(JdbcFragment whole, ParallelReads when, ToDoubleFunction<RelNode> estimates) {
        Database database = whole.database();
        Optional<Snapshots> snapshots = database.driver().snapshots();
        if (when == ParallelReads.NEVER || snapshots.isEmpty()) {
            return Optional.empty();
        }
        return PlanDivision.of(whole.plan(), estimates)
                .filter(division -> division.table().definition().isEmpty())
                .filter(division -> division.key().isPresent()
                        || snapshots.get().sharesByPlace(database.profile().version()))
                .flatMap(division -> {
                    int most = Math.min(
                            whole.config().poolSize(), when == ParallelReads.ALWAYS ? FORCED_PARTS : gainful(division));
                    return most < 2
                            ? Optional.empty()
                            : Optional.of(new JdbcSplit(whole, snapshots.get(), division, most));
                });
    }

    @Override
    public int most() {
        return most;
    }

    @Override
    public String basis() {
        return division.key().map(key -> "ranges of " + key.origin().name()).orElse("ranges of pages");
    }

    @Override
    public Optional<Fragment.Split> over(Fragment.Streamed narrowed) {
        JdbcFragment other = (JdbcFragment) narrowed;
        return PlanDivision.of(other.plan(), RowEstimates::of)
                .map(found -> new JdbcSplit(other, snapshots, found, most));
    }

    @Override
    public Opened open(QueryScope scope, int count) {
        Optional<SharedSnapshot> shared =
                SharedSnapshot.of(whole.database(), whole.config().name(), scope);
        List<Lease> leases = new CopyOnWriteArrayList<>(List.of(shared.map(snapshot -> snapshot.adopt(scope))
                .orElseGet(() -> whole.database().pool().lease(scope))));
        List<String> shares = List.of();
        QueryScope.Registration stopping = scope.onCancel(() -> leases.forEach(Lease::abort));
        try (stopping) {
            shares = setUp(leases, count, scope);
        } catch (SQLException refused) {
            LOG.debug("A table could not be read in parts: SQLSTATE {}", refused.getSQLState());
        } finally {
            leases.subList(shares.size(), leases.size()).forEach(Lease::giveBack);
        }
        if (shares.isEmpty()) {
            return new Opened(whole.open(scope), 1);
        }
        List<Function<QueryScope, BatchStream>> openers = new ArrayList<>();
        for (String share : shares) {
            JdbcFragment fragment = (shared.isPresent() ? part.onSharedSnapshot() : part)
                    .withText(part.text().replace(mark, share));
            Lease lease = leases.get(openers.size());
            openers.add(within -> JdbcStream.open(fragment, within, lease));
        }
        return new Opened(
                division.ordering()
                        .<BatchStream>map(
                                sort -> new MergedParts(ParallelParts.apart(openers, scope), sort, division.columns()))
                        .orElseGet(() -> ParallelParts.mixed(openers, scope)),
                shares.size());
    }

    /** Adds the connections that can join the first one's snapshot, and gives a condition for each, or none. */
    private List<String> setUp(List<Lease> leases, int count, QueryScope scope) throws SQLException {
        Connection first = leases.get(0).connection();
        Optional<String> snapshot = snapshots.export(first, division.table());
        while (snapshot.isPresent() && leases.size() < count) {
            scope.check();
            Optional<Lease> another = whole.database().pool().spare();
            if (another.isEmpty()) {
                break;
            }
            leases.add(another.get());
            snapshots.join(another.get().connection(), division.table(), snapshot.get());
        }
        List<String> shares = leases.size() < 2
                ? List.of()
                : snapshots.shares(first, division.table(), division.key(), leases.size());
        return shares.size() < 2 ? List.of() : shares;
    }

    private static int gainful(PlanDivision division) {
        double tableRows = (double) division.scan().rowEstimate().orElse(0);
        double rows = Math.min(division.rows(), tableRows);
        if (division.key().isPresent()) {
            return (int) Math.min(MOST_PARTS, Math.min(division.keyValues(), rows / WINDOWED_ROWS_A_PART));
        }
        return rows < tableRows * LEAST_SCANNED_SHARE ? 1 : (int) Math.min(MOST_PARTS, rows / SCANNED_ROWS_A_PART);
    }

    /** The table as a query of one share. It names only the columns read, since the login may be denied others. */
    private SqlTable share(Dialect dialect) {
        SqlTable table = division.table();
        String columns = division.scan().indexes().stream()
                .distinct()
                .map(index -> dialect.quote(table.stored().get(index).origin().name()))
                .collect(Collectors.joining(", "));
        Optional<StoredColumn> unfiltered = division.key().filter(key -> !division.filters(key));
        return new SqlTable(
                table.source(),
                table.schema(),
                table.name(),
                Each.map(
                        table.stored(),
                        column -> unfiltered.equals(Optional.of(column)) ? snapshots.unindexed(column) : column),
                table.rowEstimate(),
                table.columnStatistics(),
                "SELECT " + (columns.isEmpty() ? "1" : columns) + " FROM "
                        + dialect.tableName(table.schema(), table.name()) + " WHERE " + mark);
    }
}
