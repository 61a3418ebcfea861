package dev.mullion.integration.benchmark;

import com.google.common.io.ByteSource;
import dev.mullion.connectors.config.FileConfig;
import dev.mullion.connectors.config.FileConfig.Format;
import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.connectors.file.format.RecordInput;
import dev.mullion.connectors.file.format.RecordReader;
import dev.mullion.connectors.file.format.Row;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.ResultColumn;
import dev.mullion.plan.Each;
import dev.mullion.server.avatica.FrameEncoders;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.TimeUnit;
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

/** Nanoseconds a row for the two pieces that are written by hand, each beside the library that could do its job. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(Batch.MAX_ROWS)
@Fork(1)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
public class ShortCutsMicrobenchmark {
    private static final FileConfig OPTIONS =
            SourceConfig.of("t", "t.jsonl").defaults().file();

    private final Batch batch = new DecodeMicrobenchmark().decode();
    private final Result.Rows result =
            Result.Rows.of(Each.map(batch.types(), type -> new ResultColumn("c", type)), List.of(), ZoneOffset.UTC);
    private final JsonInput flat = JsonInput.ending("\n");

    /** The short cut declines a line that does not end with its brace, before it has read any of it. */
    private final JsonInput declined = JsonInput.ending(" \n");

    private record JsonInput(String label, Format format, ByteSource bytes) implements RecordInput {
        static JsonInput ending(String end) {
            String line =
                    "{\"id\":%d,\"ticker\":\"T%03d\",\"t\":\"2026-01-01T00:00:00\",\"price\":%d.25,\"qty\":%2$d}" + end;
            String text =
                    String.join("", Each.index(Batch.MAX_ROWS, row -> line.formatted(row, row % 500, row % 9000)));
            return new JsonInput("t", Format.JSONL, ByteSource.wrap(text.getBytes(StandardCharsets.UTF_8)));
        }

        @Override
        public InputStream open() throws IOException {
            return bytes.openStream();
        }

        long cells() {
            long cells = 0;
            try (RecordReader reader = new RecordReader(this, OPTIONS)) {
                for (Row row = new Row(); reader.next(row); ) {
                    cells += row.size();
                }
            }
            return cells;
        }
    }

    @Benchmark
    public long jsonByShortCut() {
        return flat.cells();
    }

    @Benchmark
    public long jsonByJackson() {
        return declined.cells();
    }

    @Benchmark
    public byte[] protobufByHand() throws IOException {
        return FrameEncoders.ours(batch, result);
    }

    @Benchmark
    public byte[] protobufByAvatica() throws IOException {
        return FrameEncoders.avaticas(batch, result);
    }
}
