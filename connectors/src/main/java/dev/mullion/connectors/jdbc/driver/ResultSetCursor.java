package dev.mullion.connectors.jdbc.driver;

import dev.mullion.engine.batch.Batch;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.apache.calcite.rel.type.RelDataType;

/** Reads a JDBC result set, a value at a time. */
public final class ResultSetCursor implements RowCursor {
    private final ResultSet rows;
    private final List<ResultOutput> outputs;
    private final List<RelDataType> types;
    private final ValueReader[] readers;
    private boolean ended;

    public ResultSetCursor(Driver driver, ResultSet rows, List<ResultOutput> outputs) throws SQLException {
        this.rows = rows;
        this.outputs = outputs;
        types = ResultOutput.types(outputs);
        readers = new ValueReader[types.size()];
        ResultSetMetaData result = rows.getMetaData();
        for (int column = 0; column < readers.length; column++) {
            readers[column] = outputs.get(column).stored().isPresent()
                    ? driver.storedReader(result, column + 1, outputs.get(column))
                    : driver.reader(result, column + 1, types.get(column));
        }
    }

    @Override
    public Batch next(BooleanSupplier stopped) throws SQLException {
        Batch batch = new Batch(types);
        while (!batch.isFull() && !stopped.getAsBoolean()) {
            if (!rows.next()) {
                ended = true;
                break;
            }
            batch.addRow();
            for (int column = 0; column < readers.length; column++) {
                try {
                    readers[column].copy(rows, batch, column);
                } catch (UnfitValue unfit) {
                    outputs.get(column).reject(unfit);
                }
            }
        }
        return batch;
    }

    @Override
    public boolean ended() {
        return ended;
    }
}
