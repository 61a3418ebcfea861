package dev.mullion.engine.stored.rollup.refresh;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** What the ways of finding changes remember: as the last refresh left it, and as this one will. */
final class DetectorNotes {
    private final Map<String, String> old;
    private final Map<String, String> next = new HashMap<>();

    DetectorNotes(Map<String, String> old) {
        this.old = old;
    }

    Optional<Long> number(String key) {
        return Optional.ofNullable(old.get(key)).map(Long::valueOf);
    }

    /** Empty if there is none. */
    String text(String key) {
        return old.getOrDefault(key, "");
    }

    /** The old notes whose keys start so, by the rest of their keys. */
    Map<String, String> under(String prefix) {
        return old.entrySet().stream()
                .filter(note -> note.getKey().startsWith(prefix))
                .collect(Collectors.toMap(note -> note.getKey().substring(prefix.length()), Map.Entry::getValue));
    }

    /** Makes a note, and tells whether it differs from the old one. Notes that are not made again are forgotten. */
    boolean put(String key, Object value) {
        next.put(key, value.toString());
        return !value.toString().equals(old.get(key));
    }

    Map<String, String> next() {
        return Map.copyOf(next);
    }
}
