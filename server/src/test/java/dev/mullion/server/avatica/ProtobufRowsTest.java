package dev.mullion.server.avatica;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.ResultColumn;
import dev.mullion.engine.session.Timestamps;
import dev.mullion.engine.value.TimeCounts;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.calcite.avatica.proto.Common;
import org.apache.calcite.avatica.remote.TypedValue;
import org.apache.calcite.rel.type.RelDataType;
import org.junit.jupiter.api.Test;

/** What is written straight from a batch's primitives is what Avatica's own builder makes of their objects. */
class ProtobufRowsTest {
    private static final LocalDate FIRST = LocalDate.of(1, 1, 1);
    private static final LocalDate LAST = LocalDate.of(9999, 12, 31);

    private final Random random = new Random(5);

    @Test
    void integers() throws Exception {
        assertAsBuilt(words(Types.INTEGER, 0, -1, Integer.MIN_VALUE, Integer.MAX_VALUE), Types.INTEGER);
        assertAsBuilt(words(Types.BIGINT, longs()), Types.BIGINT);
    }

    @Test
    void decimalsOfEveryScale() throws Exception {
        long[] unscaled = longs();
        for (int scale = 0; scale <= Types.MAX_PRECISION; scale++) {
            RelDataType type = Types.decimal(Types.MAX_PRECISION, scale);
            // Every third needs its high word.
            Batch batch = filled(
                    type,
                    unscaled.length,
                    (rows, row) -> rows.setDecimal(
                            0, row % 3 == 2 ? unscaled[row / 2] >> 2 : unscaled[row] >> 63, unscaled[row]));
            assertAsBuilt(batch, type);
        }
        assertAsBuilt(words(Types.decimal(10, 2), 0, 5, -5, 100, -9_999_999_999L), Types.decimal(10, 2));
    }

    @Test
    void doubles() throws Exception {
        double[] values = {0, -0.0, 0.1, Double.MIN_VALUE, -Double.MAX_VALUE, Double.NaN, Double.NEGATIVE_INFINITY};
        assertAsBuilt(filled(Types.DOUBLE, values.length, (rows, row) -> rows.setDouble(0, values[row])), Types.DOUBLE);
    }

    @Test
    void textOfLengthsOnBothSidesOfAVarintsStep() throws Exception {
        List<String> texts = new ArrayList<>(List.of("", "é😀", "x".repeat(20_000)));
        IntStream.range(115, 135).mapToObj("y"::repeat).forEach(texts::add);
        Batch batch = filled(Types.TEXT, texts.size(), (rows, row) -> {
            byte[] utf8 = texts.get(row).getBytes(StandardCharsets.UTF_8);
            rows.setUtf8(0, utf8, 0, utf8.length);
        });
        assertAsBuilt(batch, Types.TEXT);
    }

    @Test
    void timesToTheEndsOfTheDriversYearsAndNoFurther() throws Exception {
        long first = TimeCounts.of(FIRST.atStartOfDay());
        long last = TimeCounts.of(LAST.atTime(LocalTime.MAX));
        assertAsBuilt(words(Types.TIMESTAMP, first, -1001, -1, 0, 999, 1000, last), Types.TIMESTAMP);
        assertAsBuilt(words(Types.DATE, FIRST.toEpochDay(), -1, 0, LAST.toEpochDay()), Types.DATE);
        for (long outside : new long[] {first - 1, last + 1, TimeCounts.INFINITY, -TimeCounts.INFINITY}) {
            assertRefused(Types.TIMESTAMP, outside);
        }
        for (long outside : new long[] {FIRST.toEpochDay() - 1, LAST.toEpochDay() + 1, TimeCounts.INFINITY}) {
            assertRefused(Types.DATE, outside);
        }
    }

    private long[] longs() {
        return LongStream.concat(
                        LongStream.of(0, 1, -1, 10, -10, Long.MIN_VALUE, Long.MAX_VALUE),
                        random.longs(100).map(value -> value >> random.nextInt(Long.SIZE)))
                .toArray();
    }

    private static Batch words(RelDataType type, long... words) {
        return filled(type, words.length, (rows, row) -> rows.setLong(0, words[row]));
    }

    /** With a NULL after the values. */
    private static Batch filled(RelDataType type, int count, ObjIntConsumer<Batch> set) {
        Batch batch = new Batch(List.of(type));
        for (int row = 0; row < count; row++) {
            batch.addRow();
            set.accept(batch, row);
        }
        batch.addRow();
        return batch;
    }

    private static void assertRefused(RelDataType type, long word) {
        assertThatThrownBy(() -> sent(
                        words(type, word),
                        new ResultColumn("c", type, Timestamps.MILLIS, false),
                        Serialization.PROTOBUF))
                .hasMessageContaining("only the years 1 to 9999");
    }

    private static void assertAsBuilt(Batch batch, RelDataType type) throws InvalidProtocolBufferException {
        ResultColumn column = new ResultColumn("c", type, Timestamps.MILLIS, false);
        for (Serialization wire : List.of(Serialization.PROTOBUF, Serialization.TEXT)) {
            List<Common.TypedValue> expected = new ArrayList<>();
            for (int row = 0; row < batch.size(); row++) {
                Object held = batch.get(row, 0);
                Object value = held == null
                        ? null
                        : wire.encoder(column, ZoneOffset.UTC).apply(held);
                Common.TypedValue.Builder built = Common.TypedValue.newBuilder();
                TypedValue.toProto(built, value);
                if (value instanceof BigDecimal decimal) {
                    built.setStringValue(decimal.toPlainString());
                }
                expected.add(built.build());
            }
            assertThat(sent(batch, column, wire)).as("%s over %s", type, wire).isEqualTo(expected);
        }
    }

    private static List<Common.TypedValue> sent(Batch batch, ResultColumn column, Serialization wire)
            throws InvalidProtocolBufferException {
        Result.Rows result = new Result.Rows(
                List.of(column), BatchStream.of(List.of(column.type()), List.of()), ZoneOffset.UTC, false);
        ByteString fields = (ByteString)
                FrameRows.of(batch, batch.size(), result, wire).elements().get(0);
        return Common.Frame.parseFrom(fields).getRowsList().stream()
                .map(row -> row.getValue(0).getScalarValue())
                .toList();
    }
}
