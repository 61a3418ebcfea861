package dev.mullion.integration.benchmark;

import com.google.common.math.Quantiles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;

/** What one contender made of one workload. */
sealed interface Cell {
    Duration WARM_UP = Duration.ofSeconds(5);

    /** A quick query needs thousands of runs before a JVM has compiled its path. */
    Duration QUICK_WARM_UP = Duration.ofSeconds(15);

    double QUICK_MILLIS = 100;

    /** For a contender that only has caches to fill. */
    Duration SHORT_WARM_UP = Duration.ofMillis(500);

    Duration MEASURING = Duration.ofSeconds(2);

    /** A run this long is measured only once. */
    Duration LONG_RUN = Duration.ofSeconds(10);

    /** A median time, with the answer to each text of the query. */
    record Timed(double millis, int runs, Map<String, Answer> answers) implements Cell {}

    record TimedOut(Duration cap) implements Cell {}

    record Failed(String reason) implements Cell {}

    record Disagreed(String difference) implements Cell {}

    /**
     * The median of at least three runs, after a warm-up. TPC-H's queries are many and long: each has one run, or as
     * many as fit in the measuring time, in an engine that others have warmed.
     */
    static Cell measure(Client client, Workload workload, Duration cap, boolean warmsUp) {
        boolean brief = workload.is(Workload.Trait.TPCH);
        Map<String, Answer> answers = new HashMap<>();
        List<Double> times = new ArrayList<>();
        long begun = System.nanoTime();
        long measuringFrom = begun + (brief ? 0 : (warmsUp ? WARM_UP : SHORT_WARM_UP).toNanos());
        for (int number = 0;
                times.size() < (brief ? 1 : 3) || System.nanoTime() - measuringFrom < MEASURING.toNanos();
                number++) {
            String text = workload.text().apply(number);
            long start = System.nanoTime();
            Run run = client.run(text, cap);
            if (!(run instanceof Run.Answered answered)) {
                return run instanceof Run.Failed failed ? new Failed(failed.reason()) : new TimedOut(cap);
            }
            answers.computeIfAbsent(
                    text, key -> Answer.of(answered.rows(), workload.is(Workload.Trait.RANKED_BY_AVERAGE)));
            if (!brief && warmsUp && times.isEmpty() && answered.millis() < QUICK_MILLIS) {
                measuringFrom = begun + QUICK_WARM_UP.toNanos();
            }
            // A run that ends the warm-up late counts, unless it is the first.
            if (brief || (number > 0 && start + (long) (answered.millis() * 1e6) - measuringFrom > 0)) {
                times.add(answered.millis());
                if (answered.millis() > LONG_RUN.toMillis()) {
                    break;
                }
            }
        }
        return new Timed(Quantiles.median().compute(times), times.size(), answers);
    }

    /** Its median; for one that was stopped, a time that it passed. */
    default OptionalDouble least() {
        return this instanceof Timed timed
                ? OptionalDouble.of(timed.millis())
                : this instanceof TimedOut late
                        ? OptionalDouble.of((double) late.cap().toMillis())
                        : OptionalDouble.empty();
    }

    /** This cell, unless one of its answers differs from the other's to the same text. */
    default Cell checkedAgainst(Cell other) {
        if (!(this instanceof Timed ours && other instanceof Timed theirs)) {
            return this;
        }
        return ours.answers().entrySet().stream()
                .filter(answer -> theirs.answers().containsKey(answer.getKey()))
                .flatMap(answer ->
                        answer.getValue().differenceFrom(theirs.answers().get(answer.getKey())).stream())
                .<Cell>map(Disagreed::new)
                .findFirst()
                .orElse(this);
    }

    default String text() {
        if (this instanceof Timed timed) {
            return time(timed.millis());
        }
        if (this instanceof TimedOut late) {
            return "over " + time((double) late.cap().toMillis());
        }
        return this instanceof Failed ? "failed" : "another answer";
    }

    static String time(double millis) {
        if (millis >= 1000) {
            return String.format(Locale.ROOT, "%.2f s", millis / 1000);
        }
        return String.format(Locale.ROOT, millis < 10 ? "%.2f ms" : "%.0f ms", millis);
    }
}
