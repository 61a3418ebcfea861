package dev.mullion.connectors.jdbc.write;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.source.Sink;
import dev.mullion.plan.Column;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Values;
import java.math.BigDecimal;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The decimals of a second that a sink's columns keep. Every database would round off the rest without a word. */
final class SecondDigits {
    private static final int ALL = 6;
    private static final int NANOSECOND_DIGITS = 9;

    /** DuckDB tells them only by the type's name. */
    private static final String QUERY = """
            SELECT COLUMN_NAME,
              CASE DATA_TYPE WHEN 'TIMESTAMP_S' THEN 0 WHEN 'TIMESTAMP_MS' THEN 3 ELSE DATETIME_PRECISION END
            FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?""";

    private final SinkCells cells;
    private final Sink.Target target;
    private final WriteConnection loan;

    /** Asked for when a value first has a fraction. */
    private @Nullable Map<String, Integer> kept;

    SecondDigits(SinkCells cells, Sink.Target target, WriteConnection loan) {
        this.cells = cells;
        this.target = target;
        this.loan = loan;
    }

    /** Fails if the rows hold a time that its column, spelled exactly, would change. */
    void check(List<Column> columns, Batch rows) {
        for (int column = 0; column < columns.size(); column++) {
            boolean timed = TemporalAccessor.class.isAssignableFrom(
                    Kind.of(rows.type(column)).javaClass());
            for (int row = 0; timed && row < rows.size(); row++) {
                check(columns.get(column).name(), rows.get(row, column));
            }
        }
    }

    private void check(String column, @Nullable Object value) {
        if (!(value instanceof TemporalAccessor time)
                || !time.isSupported(ChronoField.NANO_OF_SECOND)
                || Values.isInfinite(value)
                || cells.database().writing().holdsValuesAsText()) {
            return;
        }
        int needed = BigDecimal.valueOf(time.getLong(ChronoField.NANO_OF_SECOND), NANOSECOND_DIGITS)
                .stripTrailingZeros()
                .scale();
        if (needed > 0 && needed > kept(column)) {
            throw ErrorCode.INVALID_VALUE.error(
                    "column " + column + " of " + cells.database().source().name() + "." + target.table() + " keeps "
                            + kept(column) + " decimals of a second, and cannot hold " + Values.text(value)
                            + "; give the column " + ALL + ", or cut the value with DATE_TRUNC");
        }
    }

    /** Asks now, for a load during which the connection can do nothing else. */
    void learn() {
        if (!cells.database().writing().holdsValuesAsText()) {
            kept = ask();
        }
    }

    private int kept(String column) {
        kept = kept == null ? ask() : kept;
        return kept.getOrDefault(column, ALL);
    }

    private Map<String, Integer> ask() {
        return loan.ask(QUERY, target.schema(), target.table()).stream()
                .collect(Collectors.toMap(
                        row -> row.get(0),
                        row -> row.get(1).isEmpty() ? ALL : Integer.parseInt(row.get(1)),
                        Math::min));
    }
}
