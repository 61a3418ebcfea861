package dev.mullion.integration.benchmark;

import com.google.common.math.Quantiles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/**
 * The default setting's time over that of the better of the other two. A machine's speed drifts by more than the target
 * allows, so where they are close the two are timed again, by turns.
 */
final class SettingLag {
    private static final int LEAST_ROUNDS = 5;
    private static final Duration LEAST_TIME = Duration.ofSeconds(1);

    /** Longer runs would add minutes to each row of a slow link. */
    private static final double LONGEST_MILLIS = 4_000;

    private SettingLag() {}

    /** NaN unless all three were run. */
    static double measure(Workload workload, Map<Contender, Cell> cells, Map<Contender, Client> clients) {
        ToDoubleFunction<Contender> first =
                each -> cells.containsKey(each) ? cells.get(each).least().orElse(Double.NaN) : Double.NaN;
        double ours = first.applyAsDouble(Contender.MULLION);
        double lag = ours / Math.min(first.applyAsDouble(Contender.ALWAYS), first.applyAsDouble(Contender.NEVER));
        Contender better = first.applyAsDouble(Contender.ALWAYS) <= first.applyAsDouble(Contender.NEVER)
                ? Contender.ALWAYS
                : Contender.NEVER;
        if (Double.isNaN(lag) || ours > LONGEST_MILLIS || !(cells.get(better) instanceof Cell.Timed)) {
            return lag;
        }
        List<Double> ratios = new ArrayList<>();
        for (long start = System.nanoTime();
                ratios.size() < LEAST_ROUNDS || System.nanoTime() - start < LEAST_TIME.toNanos(); ) {
            String text = workload.text().apply(ratios.size());
            boolean leads = ratios.size() % 2 == 0;
            double one = millis(clients.get(leads ? Contender.MULLION : better), text);
            double other = millis(clients.get(leads ? better : Contender.MULLION), text);
            ratios.add(leads ? one / other : other / one);
        }
        return Quantiles.median().compute(ratios);
    }

    private static double millis(Client client, String text) {
        Run run = client.run(text, Contender.MULLION.cap(0));
        if (run instanceof Run.Answered answered) {
            return answered.millis();
        }
        throw new IllegalStateException(text + ": " + run);
    }
}
