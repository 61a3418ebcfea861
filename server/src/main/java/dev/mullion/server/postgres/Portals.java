package dev.mullion.server.postgres;

import com.google.common.collect.Maps;
import dev.mullion.server.postgres.wire.WireError;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** A connection's open portals and cursors, by name. */
final class Portals {
    /** It holds if it outlives a COMMIT. */
    private record Entry(Portal portal, long number, boolean holds) {}

    private final Map<String, Entry> open = new HashMap<>();
    private long opened;

    /** Takes over the portal. One with no name takes the place of the last such. */
    void add(String name, Portal portal, boolean holds) {
        if (name.isEmpty()) {
            close(name);
        }
        if (open.putIfAbsent(name, new Entry(portal, opened++, holds)) != null) {
            portal.close();
            throw WireError.of("42P03", "cursor \"" + name + "\" already exists");
        }
    }

    Portal get(String name) {
        Entry entry = open.get(name);
        if (entry == null) {
            throw WireError.of("34000", "cursor \"" + name + "\" does not exist");
        }
        return entry.portal();
    }

    /** How many have ever been opened. */
    long opened() {
        return opened;
    }

    void close(String name) {
        Optional.ofNullable(open.remove(name)).ifPresent(entry -> entry.portal().close());
    }

    void close(Portal portal) {
        closeIf(entry -> entry.portal().equals(portal));
    }

    /** Closes those that came after so many had been {@link #opened}. */
    void closeSince(long count) {
        closeIf(entry -> entry.number() >= count);
    }

    void closeUnheld() {
        closeIf(entry -> !entry.holds());
    }

    private void closeIf(Predicate<Entry> chosen) {
        List.copyOf(Maps.filterValues(open, chosen::test).keySet()).forEach(this::close);
    }
}
