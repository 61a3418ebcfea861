package dev.mullion.engine.admin.dictionary;

import com.google.common.hash.Hashing;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Numbers objects by a hash of their names, so that each has the same OID on every server and after a restart. Thread-safe. */
final class Oids {
    /** Tools take the numbers below this for PostgreSQL's own objects. */
    private static final int FIRST = 16_384;

    private final Map<List<String>, Integer> given = new ConcurrentHashMap<>();
    private final Set<Integer> taken = ConcurrentHashMap.newKeySet();

    /** Of two names with one hash, the one that is met later gets the next free number. */
    int of(String... names) {
        return given.computeIfAbsent(List.of(names), path -> {
            int oid = Hashing.murmur3_32_fixed()
                    .hashUnencodedChars(String.join("\0", path))
                    .asInt();
            do {
                oid = FIRST + Math.floorMod(oid - FIRST + 1, Integer.MAX_VALUE - FIRST);
            } while (!taken.add(oid));
            return oid;
        });
    }
}
