package dev.mullion.integration.benchmark;

import dev.mullion.connectors.jdbc.driver.ResultOutput;
import dev.mullion.connectors.jdbc.postgresql.CopyDecoder;
import dev.mullion.engine.batch.Batch;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;
import org.postgresql.core.Oid;
import org.postgresql.util.ByteConverter;

/** Nanoseconds to turn a row of {@code ticks}, as PostgreSQL's binary COPY sends it, into a row of a batch. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(Batch.MAX_ROWS)
@Fork(1)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
public class DecodeMicrobenchmark {
    private static final List<RelDataType> TYPES =
            List.of(Types.BIGINT, Types.TEXT, Types.TIMESTAMP, Types.decimal(10, 2), Types.INTEGER);

    private final CopyDecoder decoder = CopyDecoder.of(
                    TYPES.stream()
                            .map(type -> new ResultOutput(type, Optional.empty(), false))
                            .toList(),
                    List.of(Oid.INT8, Oid.VARCHAR, Oid.TIMESTAMP, Oid.NUMERIC, Oid.INT4))
            .orElseThrow();
    private final byte[][] messages = IntStream.range(0, Batch.MAX_ROWS)
            .mapToObj(DecodeMicrobenchmark::message)
            .toArray(byte[][]::new);

    /** What a row costs on its way to the executor. */
    @Benchmark
    public Batch decode() {
        Batch batch = new Batch(TYPES);
        for (byte[] message : messages) {
            decoder.add(message, 0, batch);
        }
        return batch;
    }

    /** The same, and then an object for each value. */
    @Benchmark
    public void decodeToObjects(Blackhole sink) {
        Batch batch = decode();
        for (int row = 0; row < batch.size(); row++) {
            for (int column = 0; column < batch.width(); column++) {
                sink.consume(batch.get(row, column));
            }
        }
    }

    private static byte[] message(int row) {
        byte[] ticker = String.format(Locale.ROOT, "T%03d", row % 500).getBytes(StandardCharsets.UTF_8);
        byte[] price = ByteConverter.numeric(BigDecimal.valueOf(5000 + row * 7919L % 10_000, 2));
        ByteBuffer bytes = ByteBuffer.allocate(64).putShort((short) TYPES.size());
        bytes.putInt(Long.BYTES).putLong(row);
        bytes.putInt(ticker.length).put(ticker);
        bytes.putInt(Long.BYTES).putLong(row * 1_000_000L);
        bytes.putInt(price.length).put(price);
        bytes.putInt(Integer.BYTES).putInt(row % 1000);
        return Arrays.copyOf(bytes.array(), bytes.position());
    }
}
