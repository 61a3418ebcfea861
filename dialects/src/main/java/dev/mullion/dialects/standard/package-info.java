/** The dialects themselves, and the list of them. Uses {@code type}, {@code plan} and {@code capability}. */
@NullMarked
package dev.mullion.dialects.standard;

import org.jspecify.annotations.NullMarked;
