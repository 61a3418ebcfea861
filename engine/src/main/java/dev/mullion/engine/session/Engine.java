package dev.mullion.engine.session;

import dev.mullion.dialects.capability.Feature;
import dev.mullion.engine.execute.QueryRunner;
import dev.mullion.engine.probe.FirstUseProbe;
import dev.mullion.engine.probe.Prober;
import dev.mullion.engine.probe.Verdict;
import dev.mullion.engine.report.SystemSource;
import dev.mullion.engine.source.Catalog;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.store.Store;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The sources, and the limits that all sessions share. Thread-safe. */
public final class Engine implements AutoCloseable {
    private final Catalog catalog;
    private final QueryRunner runner;
    private final Prober prober;
    private final FirstUseProbe firstUse;
    private final Settings defaults;
    private final Store store;

    /** An engine whose stored state ends with it. */
    public Engine(List<Source> sources, Limits limits, Settings defaults) {
        this(sources, limits, defaults, Store.inMemory());
    }

    /** Makes an engine that owns the sources and the store. Connects to nothing yet. */
    public Engine(List<Source> sources, Limits limits, Settings defaults, Store store) {
        this.store = store;
        this.runner = new QueryRunner(
                limits.memoryBytes(), limits.spillDirectory(), limits.concurrentQueries(), limits.queryTimeout());
        this.prober = new Prober(runner);
        this.firstUse = new FirstUseProbe(prober);
        this.catalog = new Catalog(Stream.concat(sources.stream(), Stream.of(new SystemSource(sources, firstUse)))
                .toList());
        this.defaults = defaults;
    }

    public Catalog catalog() {
        return catalog;
    }

    public Store store() {
        return store;
    }

    public Session openSession() {
        return new Session(catalog, runner, firstUse, defaults);
    }

    /** Tries on the source itself each feature that it is sent. */
    public Map<Feature, Verdict> probe(Source source) {
        return prober.probe(source);
    }

    /** Cancels what is running, and closes the sources. */
    @Override
    public void close() {
        runner.close();
        catalog.sources().forEach(Source::close);
        store.close();
    }
}
