package dev.mullion.engine.stored.rollup;

import dev.mullion.engine.access.User;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.source.TableName;
import dev.mullion.engine.store.StoreSource;
import dev.mullion.engine.stored.rollup.refresh.LiveRollup;
import dev.mullion.engine.stored.rollup.refresh.RollupQueries;
import dev.mullion.engine.stored.rollup.refresh.StoredRollup;
import dev.mullion.engine.stored.rollup.state.Rollup;
import dev.mullion.engine.stored.rollup.state.RollupDefinition;
import dev.mullion.engine.stored.rollup.state.RollupRegistry;
import dev.mullion.plan.SourceTable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The source {@code rollups}, as one user sees it: a rollup is there if they may read every table under it. */
final class RollupSource extends StoreSource {
    private final RollupQueries queries;
    private final User user;

    RollupSource(RollupQueries queries, User user) {
        super(RollupDefinition.SOURCE, queries.engine().store(), RollupRegistry.LAYOUT);
        this.queries = queries;
        this.user = user;
    }

    @Override
    public RollupSource as(User viewer) {
        return new RollupSource(queries, viewer);
    }

    @Override
    public List<String> tables(String schema) {
        return visible().stream()
                .flatMap(rollup -> Stream.of(rollup.name(), rollup.name() + LiveRollup.SUFFIX))
                .toList();
    }

    @Override
    public SourceTable table(String schema, String name) {
        for (Rollup rollup : visible()) {
            if (name.equals(rollup.name())) {
                return StoredRollup.of(queries.registry(), rollup);
            }
            if (name.equals(rollup.name() + LiveRollup.SUFFIX)) {
                return LiveRollup.of(queries, rollup, Optional.empty());
            }
        }
        throw new MullionException(ErrorCode.UNKNOWN_TABLE, "unknown table " + RollupDefinition.SOURCE + "." + name);
    }

    List<Rollup> visible() {
        if (user.admin()) {
            return queries.registry().all();
        }
        Catalog catalog = queries.engine().catalog().as(user);
        Set<TableName> readable = new HashSet<>();
        List<Rollup> visible = new ArrayList<>();
        for (Rollup rollup : queries.registry().all()) {
            if (rollup.definition().tables().stream()
                    .allMatch(table -> readable.contains(table)
                            || (!table.source().equals(RollupDefinition.SOURCE) && catalog.mayRead(table)))) {
                readable.add(rollup.definition().asTable());
                visible.add(rollup);
            }
        }
        return visible;
    }
}
