/** The source {@code local}: the tables in the store that users save and continuous queries write. */
@NullMarked
package dev.mullion.engine.stored.local;

import org.jspecify.annotations.NullMarked;
