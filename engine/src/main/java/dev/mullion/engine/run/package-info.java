/**
 * Runs a placed plan: admits it, opens its fragments, and streams them through the executor or straight to the caller.
 * Uses {@code place} and {@code source}.
 */
@NullMarked
package dev.mullion.engine.run;

import org.jspecify.annotations.NullMarked;
