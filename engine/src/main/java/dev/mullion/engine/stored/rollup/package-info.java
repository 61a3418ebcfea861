/** Rollups as the engine offers them: their statements, their tables, and the rule that answers queries from them. */
@NullMarked
package dev.mullion.engine.stored.rollup;

import org.jspecify.annotations.NullMarked;
