package dev.mullion.integration.differential;

import com.google.common.collect.Streams;
import com.google.common.reflect.Reflection;
import dev.mullion.dialects.capability.Feature;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Limits;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.Session;
import dev.mullion.engine.session.Settings;
import dev.mullion.engine.source.Cluster;
import dev.mullion.engine.source.ParallelReads;
import dev.mullion.engine.source.Pushdown;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.SourceConvention;
import dev.mullion.engine.value.CalendarInterval;
import dev.mullion.integration.differential.generate.Dice;
import dev.mullion.integration.postgres.WireClient;
import dev.mullion.plan.Plans;
import dev.mullion.plan.StandIn;
import dev.mullion.plan.type.Types;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;

/** One engine, with several sources on the same tables of a target that differ in their options. */
final class Bench implements AutoCloseable {
    static final String PLAIN = "db";
    static final String FILTERING = "filtering";
    private static final int NARROWED = 8;

    private final Map<String, Map<String, Object>> options = new LinkedHashMap<>();
    private final List<RelNode> sent = new CopyOnWriteArrayList<>();
    private final Engine engine;
    private final Optional<WireClient> wire;

    /** Where and how to run a query. Its tables are spread over the sources, if several are named. */
    record Setting(String source, Pushdown pushdown, ParallelReads parallelReads) {
        Setting(String source, Pushdown pushdown) {
            this(source, pushdown, ParallelReads.ALWAYS);
        }
    }

    Bench(Target target) {
        this(target, WireClient.CHOSEN);
    }

    Bench(Target target, boolean overWire) {
        options.put(PLAIN, Map.of());
        options.put(FILTERING, Map.of("filter_above_window", true));
        for (int number = 0; number < NARROWED; number++) {
            Dice dice = new Dice(number);
            List<String> off = Feature.all().stream()
                    .map(Feature::id)
                    .filter(id -> dice.chance(12))
                    .toList();
            options.put("narrowed" + number, Map.of("disable", off, "filter_above_window", number % 2 == 0));
        }
        Target.Opener opener = target.load().get();
        List<Source> sources = options.entrySet().stream()
                .map(entry -> watched(Source.class, opener.open(entry.getKey(), entry.getValue()), Source::convention))
                .toList();
        engine = new Engine(sources, Limits.defaults(), Settings.DEFAULTS);
        wire = overWire ? Optional.of(new WireClient(engine)) : Optional.empty();
        engine.setCluster(
                opener.cluster(options.keySet()).map(cluster -> watched(Cluster.class, cluster, Cluster::convention)));
    }

    /** A seed's setting for the pushed run: most often the plain source, and one time in four with capabilities off. */
    static Setting settingOf(long seed) {
        Dice dice = new Dice(~seed);
        String narrowed = "narrowed" + dice.between(0, NARROWED - 1);
        String source =
                seed < 0 ? String.join(" ", PLAIN, FILTERING, narrowed) : dice.of(PLAIN, PLAIN, FILTERING, narrowed);
        return new Setting(
                source,
                dice.of(Pushdown.AUTO, Pushdown.ALWAYS),
                dice.of(ParallelReads.ALWAYS, ParallelReads.ALWAYS, ParallelReads.NEVER));
    }

    Outcome run(String query, Setting setting) {
        sent.clear();
        String script =
                "SET pushdown = '%s'; SET parallel_reads = '%s'; SET join_reduction = 'always'; SET executor = '%s'; %s"
                        .formatted(
                                setting.pushdown(),
                                setting.parallelReads(),
                                engine.cluster().isPresent() ? "cluster" : "auto",
                                query);
        List<List<Object>> rows = new ArrayList<>();
        try (BatchStream stream = wire.map(client -> client.rows(script)).orElseGet(() -> open(query, script))) {
            for (Batch batch = stream.next(); batch != null; batch = stream.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    rows.add(Streams.zip(batch.row(row).stream(), batch.types().stream(), Bench::normal)
                            .toList());
                }
            }
        } catch (MullionException failure) {
            return new Outcome.Failed(failure.code(), failure.detail());
        }
        return new Outcome.Gave(rows);
    }

    /** The settings go first and alone, since only a lone query meets the plan cache. */
    private BatchStream open(String query, String script) {
        Session session = engine.openSession();
        session.execute(script.substring(0, script.length() - query.length()), List.of(), new QueryScope());
        return ((Result.Rows) session.execute(query, List.of(), new QueryScope())).stream();
    }

    /** The operators that the last run really sent to its source. */
    List<RelNode> sent() {
        return sent.stream().flatMap(Bench::operators).toList();
    }

    /** What the cluster is sent holds what it passes on to the sources. */
    private static Stream<RelNode> operators(RelNode plan) {
        return Plans.operators(plan).stream()
                .flatMap(each -> each instanceof StandIn input ? operators(input.plan()) : Stream.of(each));
    }

    String explain(String query, Setting setting) {
        return run("EXPLAIN " + query, setting) instanceof Outcome.Gave lines
                ? lines.rows().stream().map(line -> line.get(0).toString()).collect(Collectors.joining("\n"))
                : "no plan";
    }

    @Override
    public void close() {
        wire.ifPresent(WireClient::close);
        engine.close();
    }

    /** The same object, except that what its methods return passes through a function of their arguments too. */
    static <T> T altered(Class<T> type, T original, BiFunction<Object[], Object, Object> alter) {
        return Reflection.newProxy(type, (proxy, method, arguments) -> {
            if (method.getName().equals("equals")) {
                return proxy == arguments[0];
            }
            return alter.apply(arguments, call(method, original, arguments));
        });
    }

    private static Object call(Method method, Object target, Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException failure) {
            throw failure.getCause();
        }
    }

    /** The source or the cluster, with a convention that notes what it is sent. */
    private <S> S watched(Class<S> type, S source, Function<S, SourceConvention> convention) {
        SourceConvention watched = new WatchedConvention(convention.apply(source), sent::add);
        return altered(type, source, (_arguments, given) -> given instanceof SourceConvention ? watched : given);
    }

    private static Object normal(Object value, RelDataType type) {
        if (value instanceof Long micros && Types.isDuration(type)) {
            return new CalendarInterval(0, 0, micros).text();
        }
        return value instanceof Integer || value instanceof Long
                ? BigDecimal.valueOf(((Number) value).longValue())
                : value;
    }
}
