/** What a connector implements: a Calcite schema of tables, and a convention. Knows nothing of planning or running. */
@NullMarked
package dev.mullion.engine.source;

import org.jspecify.annotations.NullMarked;
