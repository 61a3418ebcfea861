package dev.mullion.engine.stored.view;

import dev.mullion.engine.access.Audience;
import dev.mullion.engine.access.User;
import dev.mullion.engine.admin.report.SystemTable;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.Suggestions;
import dev.mullion.engine.language.bind.BoundQuery;
import dev.mullion.engine.language.bind.View;
import dev.mullion.engine.language.parse.ViewCommand;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Caller;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Column;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the statements that change views. */
public final class ViewStatements {
    private static final int MAX_VIEWS = 10_000;

    private final Engine engine;
    private final ViewStore shelf;

    private ViewStatements(Engine engine) {
        this.engine = engine;
        this.shelf = new ViewStore(engine.store(), engine::catalogChanged);
    }

    /** Gives the engine the source {@code views}, the table {@code system.views} and their statements. */
    public static void addTo(Engine engine) {
        ViewStatements views = new ViewStatements(engine);
        engine.addSource(new ViewSource(engine, views.shelf));
        engine.addSystemTable(new SystemTable(
                Catalog.VIEWS,
                Stream.of("name", "owner", "published_to", "definition")
                        .map(name -> new Column(name, Types.TEXT, true))
                        .toList(),
                views::rows));
        engine.handle(ViewCommand.Create.class, views::create);
        engine.handle(ViewCommand.Drop.class, (drop, caller, _scope) -> views.drop(drop, caller.user()));
        engine.handle(ViewCommand.Publish.class, (publish, caller, _scope) -> views.publish(publish, caller.user()));
    }

    private List<List<@Nullable Object>> rows(User user) {
        ViewRights rights = new ViewRights(engine, shelf.all(), user);
        return Each.map(
                rights.visible(),
                view -> Arrays.<@Nullable Object>asList(
                        view.name(),
                        view.owner(),
                        user.controls(view.owner()) ? view.audience().toString() : null,
                        rights.isSealed(view) ? null : view.text()));
    }

    private Result create(ViewCommand.Create create, Caller caller, QueryScope scope) {
        BoundQuery bound = engine.planner(caller).bind(create.query(), List.of(), scope);
        if (!bound.reads().definitions().isEmpty()) {
            throw ErrorCode.UNSUPPORTED.error("a view outlasts the connection, so it cannot read the definition "
                    + bound.reads().definitions().get(0) + "; make that a view too");
        }
        bound.warnings().forEach(scope::warn);
        List<View.Label> labels = labels(bound.labels(), create.columns());
        List<StoredView.Pin> pins = new ArrayList<>();
        bound.reads()
                .tables()
                .forEach((written, table) ->
                        pins.add(new StoredView.Pin(written, table.source(), table.schema(), table.name())));
        User user = caller.user();
        shelf.change(views -> {
            Optional<StoredView> old =
                    new Name(create.name().text(), false).among(views.keySet()).map(views::get);
            old.ifPresent(view -> checkReplace(create, view, user, views));
            StoredView view = new StoredView(
                    old.map(StoredView::name).orElse(create.name().text()),
                    user.name(),
                    create.query().text(),
                    labels,
                    List.copyOf(pins),
                    old.map(StoredView::audience).orElse(Audience.NOBODY),
                    caller.settings().compatibility());
            views.put(view.name(), view);
            if (views.size() > MAX_VIEWS) {
                throw ErrorCode.LIMIT_EXCEEDED.error("there may be " + MAX_VIEWS + " views; drop some");
            }
            new ViewDependencies(views).check(view);
        });
        return new Result.Done();
    }

    private static List<View.Label> labels(List<String> inQuery, List<String> given) {
        if (inQuery.isEmpty() || (!given.isEmpty() && given.size() != inQuery.size())) {
            throw ErrorCode.INVALID_ARGUMENT.error(
                    inQuery.isEmpty()
                            ? "a view needs a column"
                            : "the view needs one name for each of its query's columns, which number "
                                    + inQuery.size());
        }
        List<String> names = given.isEmpty() ? inQuery : given;
        Set<String> seen = new HashSet<>();
        for (String name : names) {
            if (!seen.add(name)) {
                throw ErrorCode.DUPLICATE_NAME.error("the view would have two columns named " + name + "; rename one");
            }
        }
        return Each.index(names.size(), index -> new View.Label(inQuery.get(index), names.get(index)));
    }

    /** Whoever changes what a published view reads decides what its readers get, and that is for an admin. */
    private void checkReplace(ViewCommand.Create create, StoredView old, User user, Map<String, StoredView> views) {
        if (!create.replace() || create.name().among(List.of(old.name())).isEmpty()) {
            String advice = create.replace() ? "two views cannot differ only in case" : "use CREATE OR REPLACE VIEW";
            throw ErrorCode.DUPLICATE_NAME.error("there is a view of that name already; " + advice);
        }
        requireControl(user, old, "replace");
        if (Stream.concat(Stream.of(old), new ViewDependencies(views).readersOf(old.name()).stream())
                .anyMatch(view -> !view.audience().equals(Audience.NOBODY)
                        || engine.user(view.owner()).filter(User::admin).isPresent())) {
            user.requireAdmin("replace a view that is published, or is read by a published view or an admin's");
        }
    }

    private Result drop(ViewCommand.Drop drop, User user) {
        shelf.change(views -> {
            if (drop.ifExists() && drop.name().among(visibleNames(views, user)).isEmpty()) {
                return;
            }
            StoredView view = find(drop.name(), views, user);
            requireControl(user, view, "drop");
            List<StoredView> readers = new ViewDependencies(views).readersOf(view.name());
            if (readers.stream().anyMatch(reader -> !user.controls(reader.owner()))) {
                user.requireAdmin("drop a view that another user's view reads");
            }
            if (!readers.isEmpty() && !drop.cascade()) {
                throw ErrorCode.INVALID_ARGUMENT.error(view.fullName() + " is read by "
                        + Each.text(readers, StoredView::fullName)
                        + "; add CASCADE to drop them all");
            }
            readers.forEach(reader -> views.remove(reader.name()));
            views.remove(view.name());
        });
        return new Result.Done();
    }

    private Result publish(ViewCommand.Publish publish, User user) {
        user.requireAdmin("publish or unpublish a view");
        shelf.change(views -> {
            StoredView view = find(publish.name(), views, user);
            Audience audience = publish.withdraw()
                    ? view.audience().without(publish.users(), view.fullName())
                    : view.audience()
                            .with(publish.users(), name -> engine.user(name).isPresent());
            views.put(view.name(), view.publishedTo(audience));
        });
        return new Result.Done();
    }

    private StoredView find(Name name, Map<String, StoredView> views, User user) {
        List<String> names = visibleNames(views, user);
        return name.among(names)
                .map(views::get)
                .orElseThrow(() -> ErrorCode.UNKNOWN_TABLE.error(
                        "unknown view " + name + Suggestions.didYouMean(name.text(), names)));
    }

    private List<String> visibleNames(Map<String, StoredView> views, User user) {
        return Each.map(new ViewRights(engine, views, user).visible(), StoredView::name);
    }

    private static void requireControl(User user, StoredView view, String action) {
        if (!user.controls(view.owner())) {
            throw ErrorCode.PERMISSION_DENIED.error("only its owner or an admin may " + action + " a view");
        }
    }
}
