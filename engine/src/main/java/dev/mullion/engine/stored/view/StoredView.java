package dev.mullion.engine.stored.view;

import dev.mullion.engine.access.Audience;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.language.bind.View;
import dev.mullion.engine.language.function.Compatibility;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Each;
import java.util.List;
import java.util.stream.Stream;

/**
 * A view as the store keeps it.
 *
 * @param pins the table that each name in the text meant when the view was made, which it goes on meaning whoever reads
 *     the view and whatever tables appear later
 */
record StoredView(
        String name,
        String owner,
        String text,
        List<View.Label> labels,
        List<Pin> pins,
        Audience audience,
        Compatibility compatibility) {
    record Pin(List<Name> written, String source, String schema, String table) {
        /** Whether it is of a table that has other rows for each reader, and that all may read. */
        boolean isAboutReader() {
            return source.equals(Catalog.SYSTEM) || source.equals(Catalog.DICTIONARY);
        }

        boolean isOfView() {
            return source.equals(Catalog.VIEWS);
        }

        List<Name> path() {
            return Each.map(List.of(source, schema, table), part -> new Name(part, true));
        }
    }

    String fullName() {
        return Catalog.VIEWS + "." + name;
    }

    /** The names of the views that its own text reads. */
    Stream<String> viewsRead() {
        return pins.stream().filter(Pin::isOfView).map(Pin::table);
    }

    StoredView publishedTo(Audience other) {
        return new StoredView(name, owner, text, labels, pins, other, compatibility);
    }
}
