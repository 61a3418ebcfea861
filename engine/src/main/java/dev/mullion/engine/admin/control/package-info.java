/** The statements that are running or have just ended, and the way to stop one. Uses sources and system tables. */
@NullMarked
package dev.mullion.engine.admin.control;

import org.jspecify.annotations.NullMarked;
