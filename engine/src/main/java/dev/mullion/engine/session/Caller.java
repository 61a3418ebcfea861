package dev.mullion.engine.session;

import dev.mullion.engine.access.User;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.language.parse.Statement;
import java.util.List;

/**
 * A session as it stands when one of its statements runs.
 *
 * @param catalog holds only what the user may see
 */
public record Caller(User user, Settings settings, Catalog catalog, List<Statement.Definition> definitions) {
    public Caller {
        catalog = catalog.at(settings.home());
    }
}
