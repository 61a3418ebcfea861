/**
 * The admin console's side of the server: its files, and the JSON that its pages ask for. Every answer is made for the
 * user who asked. The pages are in this package's resources.
 */
@NullMarked
package dev.mullion.server.console;

import org.jspecify.annotations.NullMarked;
