/** The rollups there are, and what is known of each, as the store keeps it. */
@NullMarked
package dev.mullion.engine.stored.rollup.state;

import org.jspecify.annotations.NullMarked;
