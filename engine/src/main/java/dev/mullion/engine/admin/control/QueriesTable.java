package dev.mullion.engine.admin.control;

import dev.mullion.engine.admin.report.SystemTable;
import dev.mullion.engine.error.MullionException;
import dev.mullion.plan.Column;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The table {@code system.queries}. It leaves out a query's sources, which its user may not know of. */
public final class QueriesTable {
    private static final List<Column> COLUMNS = List.of(
            new Column("id", Types.TEXT, false),
            new Column("user_name", Types.TEXT, false),
            new Column("state", Types.TEXT, false),
            new Column("started", Types.of(Kind.INSTANT), false),
            new Column("elapsed_ms", Types.of(Kind.BIGINT), false),
            new Column("row_count", Types.of(Kind.BIGINT), false),
            new Column("text", Types.TEXT, false),
            new Column("error_code", Types.TEXT, true),
            new Column("error", Types.TEXT, true));

    private QueriesTable() {}

    public static SystemTable of(QueryRegistry queries) {
        return new SystemTable("queries", COLUMNS, user -> Each.map(queries.list(user), QueriesTable::row));
    }

    private static List<@Nullable Object> row(QueryRecord query) {
        return Arrays.<@Nullable Object>asList(
                query.id(),
                query.user(),
                query.state().word(),
                query.started(),
                query.elapsed().toMillis(),
                query.rows(),
                query.text(),
                query.error().map(error -> error.code().name()).orElse(null),
                query.error().map(MullionException::detail).orElse(null));
    }
}
