package dev.mullion.engine.stored.view;

import dev.mullion.engine.error.ErrorCode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Which views read which. */
record ViewDependencies(Map<String, StoredView> views) {
    static final int MAX_DEPTH = 32;

    /** The views that read the named one, at any remove. */
    List<StoredView> readersOf(String name) {
        Map<String, List<StoredView>> direct = new HashMap<>();
        views.values()
                .forEach(view -> view.viewsRead()
                        .forEach(read -> direct.computeIfAbsent(read, _read -> new ArrayList<>())
                                .add(view)));
        Map<String, StoredView> found = new TreeMap<>();
        Deque<String> waiting = new ArrayDeque<>(List.of(name));
        while (!waiting.isEmpty()) {
            for (StoredView reader : direct.getOrDefault(waiting.pop(), List.of())) {
                if (found.put(reader.name(), reader) == null) {
                    waiting.push(reader.name());
                }
            }
        }
        return List.copyOf(found.values());
    }

    /** Refuses the views as they stand after a change to this one, if it reads itself or they nest too deeply. */
    void check(StoredView changed) {
        List<StoredView> readers = readersOf(changed.name());
        if (readers.contains(changed)) {
            throw ErrorCode.INVALID_ARGUMENT.error(
                    changed.fullName() + " would read itself, directly or through other views");
        }
        Map<String, Integer> depths = new HashMap<>();
        if (Stream.concat(Stream.of(changed), readers.stream())
                .anyMatch(view -> depth(view.name(), depths) > MAX_DEPTH)) {
            throw ErrorCode.LIMIT_EXCEEDED.error("views may nest " + MAX_DEPTH + " deep");
        }
    }

    private int depth(String name, Map<String, Integer> depths) {
        StoredView view = views.get(name);
        if (view == null) {
            throw ErrorCode.UNKNOWN_TABLE.error("the view " + name + " has just been dropped");
        }
        Integer depth = depths.get(name);
        if (depth == null) {
            depth = 1
                    + view.viewsRead()
                            .mapToInt(read -> depth(read, depths))
                            .max()
                            .orElse(0);
            depths.put(name, depth);
        }
        return depth;
    }
}
