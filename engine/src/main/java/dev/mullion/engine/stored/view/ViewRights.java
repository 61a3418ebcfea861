package dev.mullion.engine.stored.view;

import dev.mullion.engine.access.Grant;
import dev.mullion.engine.access.User;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.source.TableName;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Each;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What one user may do with the views as they stand. It remembers its answers, so it serves one question or listing. */
final class ViewRights {
    private final Engine engine;
    private final Map<String, StoredView> views;
    private final User user;
    private final Map<String, Boolean> granted = new HashMap<>();

    ViewRights(Engine engine, Map<String, StoredView> views, User user) {
        this.engine = engine;
        this.views = views;
        this.user = user;
    }

    boolean sees(StoredView view) {
        return user.controls(view.owner()) || isPublished(view) || hasGrants(view);
    }

    List<StoredView> visible() {
        return Each.filter(views.values(), this::sees);
    }

    /** Whether they read it only by an admin's leave, and so with its owner's grants. */
    boolean isSealed(StoredView view) {
        return !user.admin() && isPublished(view) && !hasGrants(view);
    }

    /** A grant in the config counts only for an admin's view, or anyone could hand out their tables under that name. */
    private boolean isPublished(StoredView view) {
        return view.audience().includes(user.name())
                || (engine.user(view.owner()).filter(User::admin).isPresent()
                        && user.grants().stream().anyMatch(grant -> covers(grant, view)));
    }

    private static boolean covers(Grant grant, StoredView view) {
        List<Name> path = grant.path();
        return grant.names(Catalog.VIEWS)
                && (path.size() == 1
                        || path.get(path.size() - 1).among(List.of(view.name())).isPresent());
    }

    /** Whether they may read all that it reads. One made of constants alone holds only its owner's data. */
    private boolean hasGrants(StoredView view) {
        Boolean known = granted.get(view.name());
        if (known == null) {
            known = view.pins().stream().anyMatch(pin -> !pin.isAboutReader())
                    && view.pins().stream().allMatch(this::mayRead);
            granted.put(view.name(), known);
        }
        return known;
    }

    private boolean mayRead(StoredView.Pin pin) {
        if (pin.isOfView()) {
            return Optional.ofNullable(views.get(pin.table()))
                    .filter(this::sees)
                    .isPresent();
        }
        return engine.catalog().as(user).mayRead(new TableName(pin.source(), pin.schema(), pin.table()));
    }
}
