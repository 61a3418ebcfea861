package dev.mullion.engine.stored.view;

import dev.mullion.engine.access.User;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.source.Pushdown;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.SourceDescription;
import dev.mullion.engine.source.Translation;
import dev.mullion.plan.SourceTable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rel.RelNode;

/** The source {@code views}, as one user sees it. Binding replaces each of its tables, so no plan ever reads it. */
record ViewSource(Engine engine, ViewStore shelf, User user) implements Source.BuiltIn {
    @Override
    public Source as(User reader) {
        return new ViewSource(engine, shelf, reader);
    }

    @Override
    public String name() {
        return Catalog.VIEWS;
    }

    @Override
    public List<String> tables(String schema) {
        return new ViewRights(engine, shelf.all(), user)
                .visible().stream().map(StoredView::name).toList();
    }

    @Override
    public Set<String> views(String schema) {
        return Set.copyOf(tables(schema));
    }

    @Override
    public SourceTable table(String schema, String name) {
        Map<String, StoredView> views = shelf.all();
        ViewRights rights = new ViewRights(engine, views, user);
        StoredView view = views.get(name);
        if (view == null || !rights.sees(view)) {
            throw new MullionException(ErrorCode.UNKNOWN_TABLE, "unknown table " + Catalog.VIEWS + "." + name);
        }
        return new ViewTable(engine, view, user, rights.isSealed(view));
    }

    @Override
    public Translation offer(RelNode plan, Pushdown pushdown) {
        return new Translation.Kept("a view is read through its query");
    }

    @Override
    public SourceDescription describe() {
        return engine.catalog().source(Catalog.SYSTEM).describe();
    }
}
