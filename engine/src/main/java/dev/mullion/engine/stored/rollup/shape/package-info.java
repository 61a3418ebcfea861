/** What a rollup's query is made of, and whether another query can be answered from it. Does no I/O. */
@NullMarked
package dev.mullion.engine.stored.rollup.shape;

import org.jspecify.annotations.NullMarked;
