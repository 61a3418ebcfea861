package dev.mullion.integration.differential;

import dev.mullion.dialects.capability.Profile;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.dialects.capability.Speeds;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Fragment;
import dev.mullion.engine.source.ParallelReads;
import dev.mullion.engine.source.SnapshotSharing;
import dev.mullion.engine.source.SourceConvention;
import dev.mullion.engine.source.Translation;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import org.apache.calcite.rel.RelNode;

/** A source is offered many plans, so only a fragment that is opened counts as sent. */
final class WatchedConvention extends SourceConvention {
    private final SourceConvention real;
    private final Consumer<RelNode> sent;
    private final Random random = new Random(1);

    WatchedConvention(SourceConvention real, Consumer<RelNode> sent) {
        super(real.getName(), real.pushdown(), real.connectionLimit());
        this.real = real;
        this.sent = sent;
    }

    @Override
    public Profile profile() {
        return real.profile();
    }

    /** Every figure is drawn anew, and is so large that the smallest table is weighed. So what is kept for its cost is random. */
    @Override
    public Optional<Speeds> speeds() {
        // Half the time nothing is weighed, so that enough windows still reach each source.
        if (random.nextBoolean()) {
            return Optional.empty();
        }
        double[] figures =
                random.doubles(9, 9, 11).map(exponent -> Math.pow(10, exponent)).toArray();
        return Optional.of(new Speeds(
                figures[0],
                figures[1] / 10,
                figures[2],
                figures[3],
                figures[4],
                figures[5],
                figures[6],
                figures[7],
                figures[8]));
    }

    @Override
    public SnapshotSharing sharing() {
        return real.sharing();
    }

    @Override
    protected Fragment write(RelNode plan, QueryScope scope) {
        Translation translation = real.translate(plan, scope);
        if (translation instanceof Translation.Inexact inexact) {
            throw new Refusal(inexact.reason());
        }
        return translation
                .streamed()
                .<Fragment>map(fragment -> new Watched(fragment, () -> sent.accept(plan)))
                .orElse(((Translation.Exact) translation).fragment());
    }

    private record Watched(Fragment.Streamed real, Runnable opened) implements Fragment.Streamed {
        @Override
        public String text() {
            return real.text();
        }

        @Override
        public BatchStream open(QueryScope scope) {
            BatchStream rows = real.open(scope);
            opened.run();
            return rows;
        }

        @Override
        public Optional<Split> split(ParallelReads when, ToDoubleFunction<RelNode> estimates) {
            return real.split(when, estimates).map(split -> new WatchedSplit(split, opened));
        }
    }

    private record WatchedSplit(Fragment.Split real, Runnable opened) implements Fragment.Split {
        @Override
        public int most() {
            return real.most();
        }

        @Override
        public String basis() {
            return real.basis();
        }

        @Override
        public Optional<Fragment.Split> over(Fragment.Streamed narrowed) {
            Watched watched = (Watched) narrowed;
            return real.over(watched.real()).map(split -> new WatchedSplit(split, watched.opened()));
        }

        @Override
        public Opened open(QueryScope scope, int count) {
            Opened parts = real.open(scope, count);
            opened.run();
            return parts;
        }
    }
}
