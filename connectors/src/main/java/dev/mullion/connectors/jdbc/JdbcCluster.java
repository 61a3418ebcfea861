package dev.mullion.connectors.jdbc;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.mullion.connectors.config.ClusterConfig;
import dev.mullion.dialects.write.NamedRelation;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Cluster;
import dev.mullion.engine.source.Remote;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.SourceConvention;
import dev.mullion.engine.source.SourceDescription;
import dev.mullion.plan.Plans;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rel.RelNode;

/** A Trino cluster. It is first reached when a plan is offered to it. */
public final class JdbcCluster implements Cluster {
    /** Catalogs and their settings change only when the cluster restarts, which we do not see. */
    private static final Duration TRUSTED = Duration.ofMinutes(1);

    private final ClusterConfig config;
    private final JdbcSource connection;
    private final SourceConvention convention;
    private final Cache<SourceConvention, ClusterCatalog> catalogs =
            Caffeine.newBuilder().weakKeys().expireAfterWrite(TRUSTED).build();

    public JdbcCluster(ClusterConfig config) {
        this.config = config;
        this.connection = new JdbcSource(config.connection());
        this.convention = new JdbcConvention(config.connection(), connection::database) {
            @Override
            RelNode asWritten(RelNode node, QueryScope scope) {
                return node instanceof Remote input
                        ? new NamedRelation(
                                input, catalog(input.convention(), scope).relation(input.plan()))
                        : Plans.mapBelow(node, below -> asWritten(below, scope));
            }
        };
    }

    @Override
    public long minRows() {
        return config.minRows();
    }

    @Override
    public boolean reaches(String source) {
        return config.catalogs().containsKey(source);
    }

    @Override
    public List<String> lacks(Source source) {
        return catalog(source.convention(), new QueryScope()).lacks();
    }

    @Override
    public SourceConvention convention() {
        return convention;
    }

    @Override
    public SourceDescription describe() {
        return connection.describe();
    }

    @Override
    public void refresh() {
        catalogs.invalidateAll();
    }

    @Override
    public void close() {
        connection.close();
    }

    /** Not computed inside the cache, where a query that is cancelled could not stop waiting for another's. */
    private ClusterCatalog catalog(SourceConvention source, QueryScope scope) {
        ClusterCatalog known = catalogs.getIfPresent(source);
        if (known == null) {
            known = ClusterCatalog.ask(
                    connection.database(),
                    Objects.requireNonNull(config.catalogs().get(source.getName())),
                    source,
                    scope);
            catalogs.put(source, known);
        }
        return known;
    }
}
