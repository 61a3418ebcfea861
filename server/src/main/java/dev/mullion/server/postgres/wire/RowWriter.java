package dev.mullion.server.postgres.wire;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.session.ResultColumn;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;

/** Writes each row of one result as a message. */
@FunctionalInterface
public interface RowWriter {
    void write(Batch batch, int row, Output out);

    /** A count of the values, and each after its length: a DataRow, or a row of a binary COPY. */
    static RowWriter counted(
            UnaryOperator<Output> begin, List<ResultColumn> columns, IntPredicate binary, ZoneId zone) {
        CellWriter[] cells = new CellWriter[columns.size()];
        Arrays.setAll(cells, column -> CellWriter.of(columns.get(column).type(), binary.test(column), zone));
        return (batch, row, out) -> {
            begin.apply(out).int16(cells.length);
            for (int column = 0; column < cells.length; column++) {
                out.value(cells[column], batch, row, column);
            }
            out.end();
        };
    }
}
