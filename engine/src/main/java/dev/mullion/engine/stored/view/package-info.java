/** Stored views: the source {@code views}, who may read each, and their statements. Uses the session and the store. */
@NullMarked
package dev.mullion.engine.stored.view;

import org.jspecify.annotations.NullMarked;
