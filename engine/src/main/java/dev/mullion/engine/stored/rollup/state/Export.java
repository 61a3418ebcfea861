package dev.mullion.engine.stored.rollup.state;

import dev.mullion.engine.source.TableName;
import dev.mullion.engine.stored.range.TickRanges;

/**
 * A copy of a rollup that is kept in step.
 *
 * @param pending the buckets that have changed since it was last written
 * @param version a number drawn when it was last written; the copy holds this too, or else is written whole
 */
public record Export(TableName target, TickRanges pending, long version) {}
