/** Who may log in: password hashes, and the check of a login with its slowing of guesses. Knows nothing of HTTP. */
@NullMarked
package dev.mullion.server.access;

import org.jspecify.annotations.NullMarked;
