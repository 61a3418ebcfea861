package dev.mullion.engine.stored.view;

import com.google.common.base.Suppliers;
import dev.mullion.engine.access.User;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.language.bind.View;
import dev.mullion.engine.language.parse.Script;
import dev.mullion.engine.language.parse.Statement;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Caller;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.QueryPlanner;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Column;
import dev.mullion.plan.Each;
import dev.mullion.plan.SourceTable;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** A view as one user finds it. */
final class ViewTable implements View {
    private final Engine engine;
    private final StoredView view;
    private final User reader;
    private final boolean sealed;
    private final Supplier<List<Column>> columns = Suppliers.memoize(this::bindColumns);

    ViewTable(Engine engine, StoredView view, User reader, boolean sealed) {
        this.engine = engine;
        this.view = view;
        this.reader = reader;
        this.sealed = sealed;
    }

    @Override
    public String source() {
        return Catalog.VIEWS;
    }

    @Override
    public String schema() {
        return Catalog.VIEWS;
    }

    @Override
    public String name() {
        return view.name();
    }

    /** Their types follow the tables that the view reads, so this asks the sources. */
    @Override
    public List<Column> columns() {
        return columns.get();
    }

    @Override
    public View.Body open(Catalog statement) {
        Catalog granted = sealed ? statement.as(owner()).muted() : statement.as(reader);
        Map<List<Name>, StoredView.Pin> pins =
                view.pins().stream().collect(Collectors.toMap(StoredView.Pin::written, pin -> pin));
        Function<List<Name>, SourceTable> tables = written -> {
            StoredView.Pin pin = pins.get(written);
            if (pin == null) {
                // A function of the catalog may read other tables of it than it did when the view was made.
                return statement.resolve(written);
            }
            // System tables are about their reader, who is never the view's owner in another's statement.
            if (pin.isAboutReader() || granted.user().equals(statement.user())) {
                return (pin.isAboutReader() ? statement : granted).resolve(pin.path());
            }
            return statement.guarded(granted.resolve(pin.path()));
        };
        return new View.Body(query(view.text()).body(), view.labels(), tables, sealed, view.compatibility());
    }

    private User owner() {
        return engine.user(view.owner())
                .orElseThrow(() -> ErrorCode.PERMISSION_DENIED.error("the owner of " + view.fullName()
                        + " was removed; an admin can take it over with CREATE OR REPLACE VIEW"));
    }

    private List<Column> bindColumns() {
        Statement.Query all = query("SELECT * FROM views.views.\"" + view.name().replace("\"", "\"\"") + "\"");
        Caller caller = engine.caller(reader);
        try {
            return Each.map(
                    QueryPlanner.columns(engine.planner(caller).bind(all, List.of(), new QueryScope())),
                    column -> new Column(column.label(), column.type(), true));
        } catch (MullionException failure) {
            // Its position is in a text that the user never saw.
            throw failure.code().causedBy(failure.getCause(), failure.detail());
        }
    }

    private static Statement.Query query(String text) {
        return (Statement.Query) Script.parse(text).get(0);
    }
}
