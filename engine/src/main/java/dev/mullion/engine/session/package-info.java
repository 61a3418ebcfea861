/** The engine's front door: sessions that run statements through every stage. May use all but {@code stored}. */
@NullMarked
package dev.mullion.engine.session;

import org.jspecify.annotations.NullMarked;
