package dev.mullion.connectors.jdbc;

import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.connectors.jdbc.driver.ResultOutput;
import dev.mullion.dialects.capability.Sql;
import dev.mullion.dialects.capability.SqlTable;
import dev.mullion.dialects.capability.StoredColumn;
import dev.mullion.dialects.write.WrittenQuery;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Fragment;
import dev.mullion.engine.source.KeyedText;
import dev.mullion.engine.source.ParallelReads;
import dev.mullion.plan.Scan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.apache.calcite.rel.RelNode;

/**
 * A statement that a database has accepted. It can be run any number of times.
 *
 * @param shared whether it runs on a snapshot that was taken before it began
 */
record JdbcFragment(
        Database database,
        SourceConfig config,
        RelNode plan,
        KeyedText sent,
        List<ResultOutput> outputs,
        ResultSize size,
        boolean shared)
        implements Fragment.Streamed {

    static JdbcFragment of(Database database, SourceConfig config, RelNode plan, WrittenQuery query) {
        List<ResultOutput> outputs = new ArrayList<>();
        for (Sql value : query.outputs()) {
            outputs.add(
                    value.origin() instanceof Sql.Stored stored
                            ? new ResultOutput(
                                    value.type(),
                                    Optional.of(stored.column()),
                                    isLenient(config, plan, stored.column()))
                            : new ResultOutput(value.type(), Optional.empty(), false));
        }
        return new JdbcFragment(
                database, config, plan, KeyedText.of(query.text()), outputs, ResultSize.of(plan), false);
    }

    @Override
    public String text() {
        return sent.text();
    }

    @Override
    public BatchStream open(QueryScope scope) {
        return JdbcStream.open(this, scope);
    }

    @Override
    public Optional<Split> split(ParallelReads when, ToDoubleFunction<RelNode> estimates) {
        return JdbcSplit.of(this, when, estimates);
    }

    @Override
    public Optional<Streamed> reworded(KeyedText other) {
        return Optional.of(new JdbcFragment(database, config, plan, other, outputs, size, shared));
    }

    /** A part of a split read, whose transaction must outlast its statement. */
    JdbcFragment withText(String other) {
        return new JdbcFragment(database, config, plan, KeyedText.of(other), outputs, ResultSize.ANY, shared);
    }

    /** The quick ways to read few rows end their transaction. */
    JdbcFragment onSharedSnapshot() {
        return new JdbcFragment(
                database,
                config,
                plan,
                sent,
                outputs,
                size == ResultSize.WINDOWS_OF_KEYS ? size : ResultSize.ANY,
                true);
    }

    /** Whether the column is of a table whose misfits read as NULL. */
    private static boolean isLenient(SourceConfig config, RelNode plan, StoredColumn column) {
        if (plan instanceof Scan scan && scan.table() instanceof SqlTable table) {
            return config.table(table.schema(), table.name()).misfitAsNull()
                    && table.stored().contains(column);
        }
        return plan.getInputs().stream().anyMatch(input -> isLenient(config, input, column));
    }
}
