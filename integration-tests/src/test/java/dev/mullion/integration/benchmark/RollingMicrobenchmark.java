package dev.mullion.integration.benchmark;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.run.window.RollingOperator;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Frame;
import dev.mullion.plan.WindowCall;
import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Millions of rows a second through a frame of 1,000 random doubles, on one thread. */
@BenchmarkMode(Mode.Throughput)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@OperationsPerInvocation(Batch.MAX_ROWS)
@Fork(1)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
public class RollingMicrobenchmark {
    private static final int FRAME = 1000;
    private static final List<RelDataType> COLUMNS = List.of(Types.DOUBLE);

    /** Too many different rows for the processor to learn which way their comparisons go. */
    @State(Scope.Thread)
    public static class Input {
        private final Random random = new Random(1);
        private final Batch[] batches = Stream.generate(this::batch).limit(128).toArray(Batch[]::new);
        private int next;

        Batch next() {
            next = (next + 1) % batches.length;
            return batches[next];
        }

        private Batch batch() {
            Batch batch = new Batch(COLUMNS);
            while (!batch.isFull()) {
                batch.addRow();
                batch.setDouble(0, random.nextDouble());
            }
            return batch;
        }
    }

    /** The operator, which keeps its frame from one batch to the next. */
    @State(Scope.Thread)
    public static class Window {
        @Param({"MAX", "SUM", "STDDEV_POP", "RANGE"})
        public String function;

        private RollingOperator operator;

        @Setup
        public void open() {
            List<RexNode> value = List.of(new RexInputRef(0, Types.DOUBLE));
            Frame frame = Frame.trailing(FRAME - 1);
            operator = new RollingOperator(
                    new WindowCall(
                            Aggregation.valueOf(function), value, false, false, List.of(), List.of(), frame, "w", ""),
                    false);
        }
    }

    /** The frame's values in a ring. */
    @State(Scope.Thread)
    public static class Ring {
        private final double[] values = new double[FRAME];
        private int oldest;
    }

    @Benchmark
    public Batch operator(Input input, Window window) {
        return window.operator.apply(input.next());
    }

    /** The baseline: a MAX that looks through the whole frame, in an array of doubles, for each row. */
    @Benchmark
    public Batch naiveMax(Input input, Ring ring) {
        Batch rows = input.next();
        Batch results = new Batch(COLUMNS);
        for (int row = 0; row < rows.size(); row++) {
            ring.values[ring.oldest] = rows.getDouble(row, 0);
            ring.oldest = (ring.oldest + 1) % FRAME;
            double greatest = Double.NEGATIVE_INFINITY;
            for (double value : ring.values) {
                if (value > greatest) {
                    greatest = value;
                }
            }
            results.addRow();
            results.setDouble(0, greatest);
        }
        return rows.beside(results);
    }
}
