/** Time as rollups and continuous queries cut it: points, sets of ranges, and grids of buckets. Does no I/O. */
@NullMarked
package dev.mullion.engine.stored.range;

import org.jspecify.annotations.NullMarked;
