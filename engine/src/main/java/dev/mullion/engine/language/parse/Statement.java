package dev.mullion.engine.language.parse;

import dev.mullion.engine.error.Position;
import dev.mullion.engine.value.Name;
import java.util.Optional;
import org.apache.calcite.sql.SqlNode;

/** One statement of a script. Positions in it count from the start of the script. */
public sealed interface Statement {
    /** The statement as written, without its closing semicolon. */
    String text();

    Position position();

    /**
     * A query in either language. An algebra query is a node of the same kind as {@code query { }} inside SQL.
     *
     * @param parameters how many {@code ?} it holds
     */
    record Query(String text, Position position, SqlNode body, int parameters) implements Statement {}

    /** {@code Name := ...}; the body is a node like a query's. */
    record Definition(String text, Position position, Name name, SqlNode body) implements Statement {}

    /** {@code EXPLAIN [ANALYZE] q}, or with options: {@code EXPLAIN (FORMAT JSON, ANALYZE, OPTIMIZE) q}. */
    record Explain(String text, Position position, Query query, boolean analyze, boolean json, boolean optimize)
            implements Statement {}

    /** Any other statement, which a handler runs. {@link Commands} lists the families. */
    non-sealed interface Command extends Statement {}

    /**
     * {@code SET key = value}, the value without its quotes.
     *
     * @param value empty for RESET, whose key may be {@link #ALL}
     */
    record Assignment(String text, Position position, String key, Optional<String> value) implements Statement {
        public static final String ALL = "ALL";
    }
}
