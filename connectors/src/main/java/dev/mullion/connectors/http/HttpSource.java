package dev.mullion.connectors.http;

import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.connectors.config.TableConfig;
import dev.mullion.connectors.file.FileName;
import dev.mullion.connectors.file.table.RecordTable;
import dev.mullion.connectors.file.table.ScanSource;
import dev.mullion.connectors.file.table.ScanTable;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.ScanConvention;
import dev.mullion.engine.source.SourceDescription;
import dev.mullion.engine.source.TableSchema;
import dev.mullion.plan.SourceTable;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * A web service. A table's pages are all fetched when a query names it, since only then are its columns known, and
 * the query reads those very pages.
 */
public final class HttpSource extends ScanSource {
    public static final ScanConvention.Kind KIND =
            new ScanConvention.Kind("http", "HTTP", "an HTTP source only serves pages");

    /** How long pages that no query has read wait for one: a statement is often prepared, then run. */
    private static final Duration GRACE = Duration.ofSeconds(2);

    private final Map<String, Fetched> fetched = new ConcurrentHashMap<>();

    private final FetchTurns turns;

    private record Fetched(RecordTable table, long atNanos) {
        boolean serves(Duration cache) {
            Duration age = Duration.ofNanos(System.nanoTime() - atNanos);
            return age.compareTo(cache) < 0 || (!table.wasRead() && age.compareTo(GRACE) < 0);
        }
    }

    public HttpSource(SourceConfig config) {
        super(config, KIND);
        turns = new FetchTurns(config.poolSize());
    }

    @Override
    protected TableSchema tables(QueryScope scope) {
        String step = FileName.of(home().lastStep()).stem();
        Collection<String> names = config.tables().isEmpty()
                ? List.of(step.isEmpty() ? name() : step)
                : config.tables().keySet();
        return TableSchema.of(shown(names), name -> table(name, scope));
    }

    private SourceTable table(String name, QueryScope scope) {
        TableConfig options = config.table(ScanTable.SCHEMA, name);
        Fetched known = fetched.get(name);
        if (known != null && known.serves(options.http().cache())) {
            return known.table();
        }
        fetched.remove(name);
        return turns.inTurn(scope, () -> fetch(name, options, scope));
    }

    private SourceTable fetch(String name, TableConfig options, QueryScope scope) {
        HttpAddress address = address(name, options);
        RecordTable table;
        try (PageFetcher fetcher = fetcher(options, scope)) {
            table = RecordTable.of(
                    name(), name, address.toString(), PageWalk.fetch(fetcher, address, options, scope), options);
        }
        Fetched fresh = new Fetched(table, System.nanoTime());
        fetched.put(name, fresh);
        long kept = Math.max(GRACE.toMillis(), options.http().cache().toMillis());
        CompletableFuture.delayedExecutor(kept, TimeUnit.MILLISECONDS).execute(() -> fetched.remove(name, fresh));
        return table;
    }

    /** Sends no request; it only checks the URL. */
    @Override
    public SourceDescription describe() {
        home();
        return description();
    }

    /** Any request may be metered, and fetches a whole table. */
    @Override
    public boolean ping() {
        return false;
    }

    @Override
    public void close() {
        fetched.clear();
    }

    private HttpAddress home() {
        return HttpAddress.parse(config.location()).orElseThrow(() -> invalid("source " + name()));
    }

    private HttpAddress address(String table, TableConfig options) {
        return options.location()
                .map(path -> home().below(path).orElseThrow(() -> invalid("table " + name() + "." + table)))
                .orElseGet(this::home);
    }

    private PageFetcher fetcher(TableConfig options, QueryScope scope) {
        Map<String, String> credentials = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        config.user()
                .map(user -> user + ":" + config.password().orElse(""))
                .or(() -> Optional.ofNullable(home().uri().getUserInfo()))
                .map(login -> Base64.getEncoder().encodeToString(login.getBytes(StandardCharsets.UTF_8)))
                .ifPresent(login -> credentials.put("Authorization", "Basic " + login));
        credentials.putAll(options.http().headers());
        return new PageFetcher(home(), credentials, options, scope);
    }

    /** The URL may hold a secret, so it is not repeated. */
    private static MullionException invalid(String owner) {
        return ErrorCode.CONFIG.error("the url of " + owner + " is not a valid http or https URL");
    }
}
