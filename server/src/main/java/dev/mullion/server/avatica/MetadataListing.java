package dev.mullion.server.avatica;

import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.ResultColumn;
import dev.mullion.plan.type.Types;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The answer to one of JDBC's metadata calls. */
record MetadataListing(List<ResultColumn> columns, List<List<@Nullable Object>> rows) {
    /**
     * Lays rows out under a heading; a column that a row does not name is NULL.
     *
     * @param heading column names between spaces; {@code #} after one marks an integer, {@code ?} a boolean
     */
    static MetadataListing of(String heading, List<Map<String, Object>> rows) {
        List<ResultColumn> columns = Pattern.compile("\\s+")
                .splitAsStream(heading.strip())
                .map(MetadataListing::column)
                .toList();
        List<List<@Nullable Object>> laidOut = new ArrayList<>();
        for (Map<String, Object> row : rows) {
            List<@Nullable Object> values = new ArrayList<>();
            columns.forEach(column -> values.add(row.get(column.label())));
            laidOut.add(values);
        }
        return new MetadataListing(columns, laidOut);
    }

    /** Whether it is too long to send well in one reply. */
    boolean isLong() {
        return rows.size() > 1_000;
    }

    Result.Rows asResult() {
        return Result.Rows.of(columns, rows, ZoneOffset.UTC);
    }

    private static ResultColumn column(String word) {
        if (word.endsWith("#") || word.endsWith("?")) {
            return new ResultColumn(
                    word.substring(0, word.length() - 1), word.endsWith("#") ? Types.INTEGER : Types.BOOLEAN);
        }
        return new ResultColumn(word, Types.TEXT);
    }
}
