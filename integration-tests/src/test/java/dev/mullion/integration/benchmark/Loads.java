package dev.mullion.integration.benchmark;

import com.google.common.collect.Maps;
import com.google.common.math.Quantiles;
import com.google.common.util.concurrent.Futures;
import dev.mullion.integration.serving.Sql;
import dev.mullion.plan.Each;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleFunction;

/** The measurements that are not one warm query at a time. */
record Loads(Contenders contenders, List<Contender> rivals) {
    private static final int COLD_RUNS = 200;
    private static final int CLIENTS = 16;
    private static final Duration LOAD_TIME = Duration.ofSeconds(20);
    private static final Duration CAP = Duration.ofMinutes(2);

    /** The median of the first runs of the look-up and of one key's window, by turns, from the moment that a server says it is ready. */
    String cold() {
        Map<Contender, List<Double>> medians = Maps.toMap(rivals, rival -> {
            try (Client client = contenders.connect(rival)) {
                List<List<Double>> times = Each.index(
                        COLD_RUNS,
                        run -> Each.map(
                                List.of(lookUp(run), window(run)),
                                query -> answered(client, query).millis()));
                return Each.index(2, query -> Quantiles.median().compute(Each.map(times, pair -> pair.get(query))));
            }
        });
        return line("Cold, the look-up", rival -> medians.get(rival).get(0), Cell::time, 25) + "\n"
                + line("Cold, one key's window", rival -> medians.get(rival).get(1), Cell::time, 8);
    }

    /** Each client goes round the queries of a dashboard. */
    String clients() {
        Map<Contender, Double> millisEach = Maps.toMap(rivals, rival -> {
            load(rival, LOAD_TIME.dividedBy(2));
            return load(rival, LOAD_TIME);
        });
        return line(
                CLIENTS + " clients",
                millisEach::get,
                millis -> String.format(Locale.ROOT, "%.1f queries a second", 1000 / millis),
                5);
    }

    private double load(Contender rival, Duration length) {
        List<Client> clients = Each.index(CLIENTS, _number -> contenders.connect(rival));
        AtomicInteger runs = new AtomicInteger();
        long start = System.nanoTime();
        Each.map(
                        clients,
                        client -> Sql.start(() -> {
                            while (System.nanoTime() - start < length.toNanos()) {
                                answered(client, dashboard(runs.getAndIncrement()));
                            }
                            return client;
                        }))
                .forEach(work -> Futures.getUnchecked(work).close());
        return (System.nanoTime() - start) / 1e6 / runs.get();
    }

    private static String dashboard(int run) {
        String day = "t >= TIMESTAMP '2026-01-%1$02d 00:00:00' AND t < TIMESTAMP '2026-01-%1$02d 06:00:00'"
                .formatted(1 + run % 23);
        return switch (run % 5) {
            case 0 -> lookUp(run);
            case 1 -> window(run);
            case 2 -> "SELECT date_trunc('hour', t), COUNT(*), MAX(price) FROM ticks WHERE " + day + " GROUP BY 1";
            case 3 ->
                "SELECT sector, SUM(qty) FROM ticks JOIN names ON ticks.ticker = names.ticker WHERE " + day
                        + " GROUP BY 1";
            default -> "SELECT id, price FROM ticks WHERE " + day + " ORDER BY price DESC, id LIMIT 10";
        };
    }

    private static String lookUp(int run) {
        return Workload.named("f").text().apply(run);
    }

    private static String window(int run) {
        return Workload.named("a").text().apply(run).replace("T042", "T%03d".formatted(run * 7 % 500));
    }

    private static Run.Answered answered(Client client, String query) {
        Run run = client.run(query, CAP);
        if (run instanceof Run.Answered answered) {
            return answered;
        }
        throw new IllegalStateException(query + ": " + run);
    }

    private String line(String what, ToDoubleFunction<Contender> millis, DoubleFunction<String> shown, double target) {
        String times = what + ": "
                + Each.text(rivals, rival -> rival.title() + " " + shown.apply(millis.applyAsDouble(rival)));
        if (!rivals.containsAll(List.of(Contender.MULLION, Contender.TRINO))) {
            return "- " + times;
        }
        double lead = millis.applyAsDouble(Contender.TRINO) / millis.applyAsDouble(Contender.MULLION);
        return String.format(
                Locale.ROOT,
                "- %s; %.1fx, and the target of %.0fx is %s",
                times,
                lead,
                target,
                lead >= target ? "met" : "**missed**");
    }
}
