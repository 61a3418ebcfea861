/** Admits a physical plan and carries it out. Decides nothing of it. Uses {@code physical} and {@code source}. */
@NullMarked
package dev.mullion.engine.run;

import org.jspecify.annotations.NullMarked;
