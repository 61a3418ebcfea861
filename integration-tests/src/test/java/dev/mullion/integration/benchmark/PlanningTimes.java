package dev.mullion.integration.benchmark;

import com.google.common.math.Quantiles;
import dev.mullion.connectors.Sources;
import dev.mullion.engine.access.User;
import dev.mullion.engine.language.parse.Script;
import dev.mullion.engine.language.parse.Statement;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Limits;
import dev.mullion.engine.session.QueryPlanner;
import dev.mullion.engine.session.Settings;
import dev.mullion.plan.Each;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/** Times the way from a query's text to a plan that is ready to run, in this process, with no plan cache. */
final class PlanningTimes {
    private static final int WARM_UP_ROUNDS = 30;
    private static final int ROUNDS = 11;
    private static final int TARGET_MILLIS = 25;

    /** Processor time says more than the clock when the machine has other work. */
    private record Planned(String name, List<Double> millis, List<Double> processorMillis) {}

    private PlanningTimes() {}

    static String measure(Databases databases) {
        List<Workload> workloads = Each.filter(Workload.all(), workload -> !workload.is(Workload.Trait.MONGODB));
        List<Planned> all = workloads.stream()
                .map(workload -> new Planned(workload.name(), new ArrayList<>(), new ArrayList<>()))
                .toList();
        try (Engine engine = new Engine(
                List.of(
                        Sources.open(databases.postgres().config("pg")),
                        Sources.open(databases.mysql().config("my"))),
                Limits.defaults(),
                Settings.DEFAULTS)) {
            // A session would run a plan that rests on a guess a little way.
            QueryPlanner planner = engine.planner(engine.caller(User.OPERATOR));
            for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
                for (int index = 0; index < all.size(); index++) {
                    long start = System.nanoTime();
                    long used = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
                    String text = workloads.get(index).text().apply(0);
                    planner.run((Statement.Query) Script.parse(text).get(0), List.of(), new QueryScope()).stream()
                            .close();
                    if (round >= 0) {
                        all.get(index).millis().add((System.nanoTime() - start) / 1e6);
                        all.get(index)
                                .processorMillis()
                                .add((ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - used) / 1e6);
                    }
                }
            }
        }
        return "Planning each of these queries anew, against a target of " + TARGET_MILLIS + " ms, takes "
                + range(all, Planned::millis) + ". In processor time it is " + range(all, Planned::processorMillis)
                + ".";
    }

    private static String range(List<Planned> all, Function<Planned, List<Double>> times) {
        Function<Planned, Double> median = planned -> Quantiles.median().compute(times.apply(planned));
        Planned slowest = Collections.max(all, Comparator.comparing(median));
        return Cell.time(Quantiles.median().compute(all.stream().map(median).toList())) + " for the median query and "
                + Cell.time(median.apply(slowest)) + " for the slowest, " + slowest.name();
    }
}
