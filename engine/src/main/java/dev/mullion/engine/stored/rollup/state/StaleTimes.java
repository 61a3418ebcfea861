package dev.mullion.engine.stored.rollup.state;

import dev.mullion.engine.stored.range.TickRanges;

/**
 * Times whose buckets are known to need computing.
 *
 * @param witnessed where a trigger or a rollup below saw the rows change, so that a bucket may be emptied
 * @param marked where they may have changed, or merely have been dropped for their age
 */
public record StaleTimes(TickRanges witnessed, TickRanges marked) {
    public static final StaleTimes NONE = new StaleTimes(TickRanges.NONE, TickRanges.NONE);
    public static final StaleTimes ALL = marking(TickRanges.ALL);

    public static StaleTimes marking(TickRanges ranges) {
        return new StaleTimes(TickRanges.NONE, ranges);
    }

    static StaleTimes witnessing(TickRanges ranges) {
        return new StaleTimes(ranges, TickRanges.NONE);
    }

    public StaleTimes plus(StaleTimes other) {
        return new StaleTimes(witnessed.union(other.witnessed), marked.union(other.marked));
    }

    public TickRanges all() {
        return witnessed.union(marked);
    }
}
