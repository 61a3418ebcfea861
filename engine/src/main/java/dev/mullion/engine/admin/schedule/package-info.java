/** Work that the server repeats in the background. */
@NullMarked
package dev.mullion.engine.admin.schedule;

import org.jspecify.annotations.NullMarked;
