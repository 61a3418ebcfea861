package dev.mullion.server.postgres.wire;

import dev.mullion.engine.batch.Batch;
import java.time.ZoneId;
import org.apache.calcite.rel.type.RelDataType;

/** Writes the values of one column, in one of the protocol's two formats. */
@FunctionalInterface
interface CellWriter {
    /** The value must not be NULL. */
    void write(Batch batch, int row, int column, Output out);

    static CellWriter of(RelDataType type, boolean binary, ZoneId zone) {

        return binary ? BinaryCells.of(type) : TextCells.of(type, zone);
    }
}
