package dev.mullion.connectors.file.table;

import dev.mullion.connectors.file.format.Cell;
import dev.mullion.connectors.file.format.RecordInput;
import dev.mullion.connectors.file.format.RecordReader;
import dev.mullion.connectors.file.format.Row;
import dev.mullion.connectors.file.value.CellReader;
import dev.mullion.connectors.file.value.ColumnReading;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Fragment;
import dev.mullion.engine.value.Faults;
import dev.mullion.plan.Column;
import dev.mullion.plan.Each;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table's records in Java, checking every value.
 *
 * @param why why the executor does not read them itself; empty when that is not worth saying
 */
record StreamedScan(RecordTable table, List<ColumnReading> wanted, String why) implements Fragment.Streamed {
    @Override
    public String text() {
        return table.describe(wanted) + (why.isEmpty() ? "" : " (converted row by row: " + why + ")");
    }

    @Override
    public BatchStream open(QueryScope scope) {
        table.beginRead(wanted, scope);
        return new Rows(scope);
    }

    private final class Rows implements BatchStream {
        private final QueryScope scope;
        private final Iterator<TablePart> parts = table.parts.iterator();
        private final List<CellReader> readers =
                Each.map(wanted, reading -> new CellReader(reading, table.config.file()));
        private final List<RelDataType> types =
                Each.map(wanted, reading -> reading.column().type());
        private final Map<String, int[]> columnsByField = new HashMap<>();
        private final Row row = new Row();
        private @Nullable RecordReader records;
        private String label = "";

        Rows(QueryScope scope) {
            this.scope = scope;
        }

        @Override
        public @Nullable Batch next() {
            scope.check();
            Batch batch = new Batch(types);
            while (!batch.isFull() && nextRecord()) {
                batch.addRow();
                for (int index = 0; index < row.size(); index++) {
                    Cell cell = row.cell(index);
                    for (int column : columnsByField.computeIfAbsent(cell.name(), this::columnsOf)) {
                        batch.set(column, value(cell, column));
                    }
                }
            }
            return batch.size() == 0 ? null : batch;
        }

        @Override
        public void close() {
            if (records != null) {
                records.close();
                records = null;
            }
        }

        private boolean nextRecord() {
            while (records == null || !records.next(row)) {
                close();
                if (!parts.hasNext()) {
                    return false;
                }
                RecordInput input = parts.next().input();
                label = input.label();
                records = new RecordReader(input, table.config.file());
            }
            return true;
        }

        private int[] columnsOf(String field) {
            String key = table.typing.key(field);
            return IntStream.range(0, wanted.size())
                    .filter(column ->
                            table.typing.key(wanted.get(column).column().name()).equals(key))
                    .toArray();
        }

        private @Nullable Object value(Cell cell, int index) {
            CellReader reader = readers.get(index);
            Object value = reader.read(cell);
            if (value != null || table.config.misfitAsNull() || reader.isAbsent(cell)) {
                return value;
            }
            Column column = wanted.get(index).column();
            MullionException misfit =
                    Faults.misfit(table.source() + "." + table.name(), column.name(), cell.text(), column.type());
            throw misfit.code().error(label + ", line " + row.line() + ": " + misfit.detail());
        }
    }
}
