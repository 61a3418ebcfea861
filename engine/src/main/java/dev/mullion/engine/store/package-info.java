/** The one embedded database under {@code data_dir}, where features keep their state. Knows nothing of planning. */
@NullMarked
package dev.mullion.engine.store;

import org.jspecify.annotations.NullMarked;
