package dev.mullion.engine.stored.view;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import dev.mullion.engine.access.User;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.source.Pushdown;
import dev.mullion.engine.source.ScanConvention;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.SourceConvention;
import dev.mullion.engine.source.TableSchema;
import dev.mullion.plan.SourceTable;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The source {@code views}. Binding replaces each of its tables, so no plan ever reads it. */
record ViewSource(Engine engine, ViewStore store) implements Source.BuiltIn {
    private static final SourceConvention CONVENTION = new ScanConvention(
            Catalog.VIEWS,
            Pushdown.AUTO,
            new ScanConvention.Kind(Catalog.VIEWS, "Mullion", "a view is read through its query"));

    @Override
    public TableSchema tables(User user) {
        Map<String, StoredView> views = store.all();
        ViewRights rights = new ViewRights(engine, views, user);
        return new TableSchema() {
            @Override
            protected Set<String> list() {
                return ImmutableSet.copyOf(Lists.transform(rights.visible(), StoredView::name));
            }

            @Override
            protected SourceTable describe(String name) {
                StoredView view = Objects.requireNonNull(views.get(name));
                return new ViewTable(engine, view, user, rights.isSealed(view));
            }

            @Override
            public Set<String> viewNames() {
                return names();
            }
        };
    }

    @Override
    public SourceConvention convention() {
        return CONVENTION;
    }
}
