/** The root schema as each user sees it, and the way from a name to a table. Uses {@code source} and {@code access}. */
@NullMarked
package dev.mullion.engine.catalog;

import org.jspecify.annotations.NullMarked;
