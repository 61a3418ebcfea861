package dev.mullion.connectors.jdbc;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.mullion.connectors.config.ClusterConfig;
import dev.mullion.dialects.write.NamedRelation;
import dev.mullion.engine.source.Cluster;
import dev.mullion.engine.source.Pushdown;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.SourceDescription;
import dev.mullion.engine.source.Translation;
import dev.mullion.plan.Plans;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;

/** A Trino cluster. It is first reached when a plan is offered to it. */
public final class JdbcCluster implements Cluster {
    /** Catalogs and their settings change only when the cluster restarts, which we do not see. */
    private static final Duration TRUSTED = Duration.ofMinutes(1);

    private final ClusterConfig config;
    private final JdbcSource connection;
    private final Cache<Source, ClusterCatalog> catalogs =
            Caffeine.newBuilder().weakKeys().expireAfterWrite(TRUSTED).build();

    public JdbcCluster(ClusterConfig config) {
        this.config = config;
        this.connection = new JdbcSource(config.connection());
    }

    @Override
    public long minRows() {
        return config.minRows();
    }

    @Override
    public boolean reaches(Source source) {
        return config.catalogs().containsKey(source.name());
    }

    @Override
    public List<String> lacks(Source source) {
        return catalog(source).lacks();
    }

    @Override
    public Translation offer(RelNode plan, Pushdown pushdown) {
        return JdbcFragment.offer(connection.database(), config.connection(), plan, () -> importing(plan), pushdown);
    }

    @Override
    public int connectionLimit() {
        return connection.connectionLimit();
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

    private RelNode importing(RelNode node) {
        if (node instanceof Input input) {
            return new Relayed(node, catalog(input.source()).relation(input.plan()));
        }
        return Plans.mapBelow(node, this::importing);
    }

    /** Not computed inside the cache, where a query that is cancelled could not stop waiting for another's. */
    private ClusterCatalog catalog(Source source) {
        ClusterCatalog known = catalogs.getIfPresent(source);
        if (known == null) {
            known = ClusterCatalog.ask(
                    connection.database(),
                    Objects.requireNonNull(config.catalogs().get(source.name())),
                    source);
            catalogs.put(source, known);
        }
        return known;
    }

    /** A source's part of a plan, as the cluster reads it. */
    private static final class Relayed extends AbstractRelNode implements NamedRelation {
        private final String relation;

        Relayed(RelNode input, String relation) {
            super(input.getCluster(), input.getTraitSet());
            this.relation = relation;
            this.rowType = input.getRowType();
        }

        @Override
        public String relation() {
            return relation;
        }
    }
}
