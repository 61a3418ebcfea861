package dev.mullion.engine.plan.physical;

import dev.mullion.dialects.capability.Profile;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.dialects.capability.Version;
import dev.mullion.dialects.write.NamedRelation;
import dev.mullion.dialects.write.SqlWriter;
import dev.mullion.engine.duckdb.EmbeddedDuckDb;
import dev.mullion.engine.duckdb.VectorBridge;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.plan.Each;
import dev.mullion.plan.Plans;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;

/**
 * DuckDB computes some operators over the rows of other steps.
 *
 * @param sql reads each input by its name, and gives the operator's columns as they are carried
 * @param lookup how it is done without DuckDB, if that is possible and the small side proves so
 */
public record ExecutorQuery(
        RelNode operator, String sql, List<Input> reads, Threading threading, Optional<Lookup> lookup)
        implements Step.Streaming {
    /** The most batches of an input that wait for the executor. */
    public static final int QUEUED_BATCHES = 16;

    private static final SqlWriter WRITER = new SqlWriter(
            EmbeddedDuckDb.DIALECT,
            new Profile(EmbeddedDuckDb.DIALECT, Version.LATEST, Optional.of(true), true, Map.of()));

    /**
     * A step as the query reads it.
     *
     * @param readFirst whether it is read to its end before any other is opened, for want of a connection of its own
     * @param materialized whether it is in a subquery or a recursion, and so may be scanned more than once
     * @param ordered whether the query may rely on its order, which only a scan of one task is sure to keep
     * @param sharedByTasks whether every task of its scan reads, since each sorts its own rows
     */
    public record Input(
            String name,
            Step step,
            long estimatedRows,
            boolean readFirst,
            boolean materialized,
            boolean ordered,
            boolean sharedByTasks) {
        /** Whether its rows are fed from Java, and not read or counted out by DuckDB. */
        public boolean isFed() {
            return isFed(step);
        }

        static boolean isFed(Step step) {
            return step instanceof Step.Streaming && !(step instanceof Step.Generate);
        }

        public List<KeyFilter> keyFilters() {
            return step instanceof Step.SourceRead read
                    ? read.narrowing().map(KeyNarrowing::filters).orElse(List.of())
                    : List.of();
        }
    }

    /** The names by which a query's SQL knows the operator's columns. */
    public static String columnList(RelNode node) {
        return IntStream.range(0, Math.max(1, Plans.width(node)))
                .mapToObj(SqlWriter::columnName)
                .collect(Collectors.joining(", ", "(", ")"));
    }

    /** The SQL of a plan whose leaves are inline rows and {@link NamedRelation}s. */
    static String sql(RelNode body) {
        String query;
        try {
            query = WRITER.write(body).text();
        } catch (Refusal refusal) {
            throw ErrorCode.UNSUPPORTED.error("the engine cannot run this query: " + refusal.reason());
        }
        String carried = VectorBridge.selectList(Plans.columnTypes(body), VectorBridge::toCarried);
        return "SELECT " + carried + " FROM (" + query + ") result " + columnList(body);
    }

    @Override
    public List<Step> inputs() {
        return Each.map(reads, Input::step);
    }

    @Override
    public <T> T accept(Step.Visitor<T> visitor) {
        return visitor.visit(this);
    }
}
