/** Continuous queries: which plans may be one, when windows close, and how each reaches a sink or a client once. */
@NullMarked
package dev.mullion.engine.stored.continuous;

import org.jspecify.annotations.NullMarked;
