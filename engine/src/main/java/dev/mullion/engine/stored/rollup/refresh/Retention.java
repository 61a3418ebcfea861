package dev.mullion.engine.stored.rollup.refresh;

import dev.mullion.engine.stored.range.Ticks;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;

/**
 * Tells the buckets that have only lost the table's oldest rows, and so keep their values, from those that have changed.
 *
 * @param oldest the first rows of the table at the last refresh, each as the fingerprint of itself alone, in order
 */
record Retention(NavigableMap<Long, Fingerprint> before, Map<Long, Fingerprint> now, List<Fingerprint> oldest) {
    /** How many of the oldest rows are remembered. */
    static final int REMEMBERED = 256;

    /** Their ticks. Rows that came late may be older than the rest, so this goes by the buckets that there were. */
    List<Long> trimmed() {
        List<Long> trimmed = new ArrayList<>();
        Optional<Long> cut = Optional.empty();
        for (Map.Entry<Long, Fingerprint> bucket :
                before.tailMap(Ticks.NULL, false).entrySet()) {
            Fingerprint old = bucket.getValue();
            Fingerprint left = now.get(bucket.getKey());
            if (left == null) {
                trimmed.add(bucket.getKey());
                cut = Optional.empty();
            } else if (left.earliest() == old.earliest() || left.rows() >= old.rows()) {
                break;
            } else if (!remembers(left.earliest())) {
                cut = Optional.of(bucket.getKey()).filter(_tick -> left.earliest() > old.earliest());
            } else if (lostJustItsOldest(old, left)) {
                cut = Optional.of(bucket.getKey());
                break;
            }
        }
        cut.ifPresent(trimmed::add);
        return trimmed;
    }

    private boolean remembers(long tick) {
        return !oldest.isEmpty()
                && (oldest.size() < REMEMBERED || oldest.get(REMEMBERED - 1).earliest() >= tick);
    }

    private boolean lostJustItsOldest(Fingerprint old, Fingerprint left) {
        List<BigDecimal> lost = oldest.stream()
                .filter(row -> row.earliest() >= old.earliest() && row.earliest() < left.earliest())
                .map(Fingerprint::hash)
                .toList();
        return left.rows() + lost.size() == old.rows()
                && lost.stream().reduce(left.hash(), BigDecimal::add).compareTo(old.hash()) == 0;
    }
}
