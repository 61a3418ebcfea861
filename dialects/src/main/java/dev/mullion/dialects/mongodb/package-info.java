/** What MongoDB's pipelines compute exactly. Uses {@code capability}. */
@NullMarked
package dev.mullion.dialects.mongodb;

import org.jspecify.annotations.NullMarked;
