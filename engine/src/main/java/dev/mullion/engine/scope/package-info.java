/**
 * One run of a statement, as its parts see it: cancelling, warnings and snapshots. Uses {@code error} and {@code
 * value}.
 */
@NullMarked
package dev.mullion.engine.scope;

import org.jspecify.annotations.NullMarked;
