package dev.mullion.engine.view;

import dev.mullion.dialects.plan.Table;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.source.Catalog;
import dev.mullion.engine.source.Decision;
import dev.mullion.engine.source.Pushdown;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.SourceDescription;
import dev.mullion.engine.source.User;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rel.RelNode;

/** The source {@code views}, as one user sees it. Binding replaces each of its tables, so no plan ever reads it. */
record ViewSource(Engine engine, Shelf shelf, User user) implements Source.BuiltIn {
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
        return new Rights(engine, shelf.all(), user)
                .visible().stream().map(StoredView::name).toList();
    }

    @Override
    public Set<String> views(String schema) {
        return Set.copyOf(tables(schema));
    }

    @Override
    public Table table(String schema, String name) {
        Map<String, StoredView> views = shelf.all();
        Rights rights = new Rights(engine, views, user);
        StoredView view = views.get(name);
        if (view == null || !rights.sees(view)) {
            throw new MullionException(ErrorCode.UNKNOWN_TABLE, "unknown table " + Catalog.VIEWS + "." + name);
        }
        return new ViewTable(engine, view, user, rights.isSealed(view));
    }

    @Override
    public Decision offer(RelNode plan, Pushdown pushdown) {
        return new Decision.Kept("a view is read through its query");
    }

    @Override
    public SourceDescription describe() {
        return engine.catalog().source(Catalog.SYSTEM).describe();
    }
}
