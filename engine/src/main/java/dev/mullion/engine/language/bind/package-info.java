/**
 * Resolves the names and types of a parsed query, in either language, and builds its Calcite plan. Uses {@code parse},
 * {@code function} and the catalog; knows nothing of where operators will run.
 */
@NullMarked
package dev.mullion.engine.language.bind;

import org.jspecify.annotations.NullMarked;
