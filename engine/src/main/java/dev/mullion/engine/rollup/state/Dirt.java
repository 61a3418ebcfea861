package dev.mullion.engine.rollup.state;

import dev.mullion.engine.range.Ranges;

/**
 * Times whose buckets are known to need computing.
 *
 * @param witnessed where a trigger or a rollup below saw the rows change, so that a bucket may be emptied
 * @param marked where they may have changed, or merely have been dropped for their age
 */
public record Dirt(Ranges witnessed, Ranges marked) {
    public static final Dirt NONE = new Dirt(Ranges.NONE, Ranges.NONE);
    public static final Dirt ALL = marking(Ranges.ALL);

    public static Dirt marking(Ranges ranges) {
        return new Dirt(Ranges.NONE, ranges);
    }

    static Dirt witnessing(Ranges ranges) {
        return new Dirt(ranges, Ranges.NONE);
    }

    public Dirt plus(Dirt other) {
        return new Dirt(witnessed.union(other.witnessed), marked.union(other.marked));
    }

    public Ranges all() {
        return witnessed.union(marked);
    }
}
