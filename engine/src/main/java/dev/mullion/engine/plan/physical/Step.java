package dev.mullion.engine.plan.physical;

import dev.mullion.engine.source.Fragment;
import dev.mullion.engine.source.ParallelReads;
import dev.mullion.engine.source.Remote;
import dev.mullion.plan.Series;
import dev.mullion.plan.SharedRows;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;

/** One thing that a run does. Its {@link #operator} is the highest of the placed plan's that it computes. */
public sealed interface Step {
    RelNode operator();

    /** The steps whose rows it reads. */
    default List<Step> inputs() {
        return List.of();
    }

    /** A step whose rows come through Java. */
    sealed interface Streaming extends Step permits SourceRead, Generate, ReadCopy, InJava, Slices, ExecutorQuery {
        <T> T accept(Visitor<T> visitor);
    }

    /** One method for each such step. */
    interface Visitor<T> {
        T visit(SourceRead step);

        T visit(Generate step);

        T visit(ReadCopy step);

        T visit(InJava step);

        T visit(Slices step);

        T visit(ExecutorQuery step);
    }

    /** The executor reads files by itself. */
    record FileRead(Remote operator, Fragment.Embedded fragment) implements Step {}

    /**
     * A source is sent a fragment.
     *
     * @param split how it is read if the source has connections to spare
     * @param narrowing the join keys that it is sent
     */
    record SourceRead(
            Remote operator,
            Fragment.Streamed fragment,
            Optional<Fragment.Split> split,
            ParallelReads when,
            Optional<KeyNarrowing> narrowing)
            implements Streaming {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.visit(this);
        }
    }

    /** A generator is counted out: by the executor where that reads it, and else here. */
    record Generate(Series operator) implements Streaming {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.visit(this);
        }
    }

    /** One of {@link PhysicalPlan#shared} is read again. */
    record ReadCopy(SharedRows operator) implements Streaming {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.visit(this);
        }
    }

    /** One operator runs in Java. */
    record InJava(RelNode operator, JavaOperator kind, Streaming input) implements Streaming {
        @Override
        public List<Step> inputs() {
            return List.of(input);
        }

        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.visit(this);
        }
    }

    /**
     * The executor holds rows back until its buffers fill, so it is never given a generator whose rows are awaited one
     * by one. The steps above such a generator run once for each slice of it, and those in Java keep their state.
     */
    record Slices(Series generator, Streaming top) implements Streaming {
        @Override
        public RelNode operator() {
            return top.operator();
        }

        @Override
        public List<Step> inputs() {
            return List.of(top);
        }

        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.visit(this);
        }
    }
}
