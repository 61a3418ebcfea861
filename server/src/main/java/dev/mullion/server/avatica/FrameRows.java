package dev.mullion.server.avatica;

import com.google.common.primitives.ImmutableIntArray;
import com.google.protobuf.ByteString;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.session.Result;
import dev.mullion.plan.Each;
import dev.mullion.server.client.EncodedRows;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rows as they stand in Avatica's frames. */
sealed interface FrameRows extends EncodedRows<FrameRows> {

    /** What stands for these rows among those of a frame. */
    List<Object> elements();

    /** The first rows of a batch. */
    static FrameRows of(Batch batch, int count, Result.Rows result, Serialization wire) {
        List<UnaryOperator<Object>> encoders =
                Each.map(result.columns(), column -> wire.encoder(column, result.zone()));
        if (wire != Serialization.JSON) {
            return ProtobufRows.encode(batch, count, result.columns(), encoders, wire);
        }
        IntFunction<@Nullable Object[]> rows = row -> {
            @Nullable Object[] values = new Object[encoders.size()];
            for (int column = 0; column < values.length; column++) {
                Object value = batch.get(row, column);
                values[column] = value == null ? null : encoders.get(column).apply(value);
            }
            return values;
        };
        return new Values(IntStream.range(0, count).<Object>mapToObj(rows).toList(), batch.bytes() / batch.size());
    }

    /** Each row as an array, for Jackson to write. */
    record Values(List<Object> elements, long bytesARow) implements FrameRows {
        @Override
        public int count() {
            return elements.size();
        }

        @Override
        public long bytes() {
            return bytesARow * count();
        }

        @Override
        public FrameRows part(int from, int to) {
            return new Values(elements.subList(from, to), bytesARow);
        }
    }

    /**
     * Rows as fields of a protobuf frame.
     *
     * @param bounds where in the fields each row starts, and last where the last one ends
     */
    record Fields(ByteString fields, ImmutableIntArray bounds) implements FrameRows {
        @Override
        public int count() {
            return bounds.length() - 1;
        }

        @Override
        public long bytes() {
            return (long) bounds.get(count()) - bounds.get(0);
        }

        @Override
        public FrameRows part(int from, int to) {
            return new Fields(fields, bounds.subArray(from, to + 1));
        }

        @Override
        public List<Object> elements() {
            return List.of(fields.substring(bounds.get(0), bounds.get(count())));
        }
    }
}
