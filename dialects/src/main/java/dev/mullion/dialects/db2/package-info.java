/** The SQL of Db2. Uses {@code capability} and {@code standard}. */
@NullMarked
package dev.mullion.dialects.db2;

import org.jspecify.annotations.NullMarked;
