/** The list of dialects. Each is a package below this one, and none of them uses it. */
@NullMarked
package dev.mullion.dialects;

import org.jspecify.annotations.NullMarked;
