/** The interactive shell: line editing, completion, history and progress. It reaches a session only as a Backend. */
@NullMarked
package dev.mullion.server.shell;

import org.jspecify.annotations.NullMarked;
