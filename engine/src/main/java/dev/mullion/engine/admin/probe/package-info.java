/**
 * Proves a source's capability table on the source itself: each claim is run there on literal rows, and compared with
 * the engine's answer. Reads no table and writes nothing. Uses {@code source} and {@code run}.
 */
@NullMarked
package dev.mullion.engine.admin.probe;

import org.jspecify.annotations.NullMarked;
