/** Spellings and checks that several dialects share. Uses {@code capability}. */
@NullMarked
package dev.mullion.dialects.standard;

import org.jspecify.annotations.NullMarked;
