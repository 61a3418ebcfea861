/** Reads and checks the config file and the command line's additions to it. Uses {@code access} and {@code observe}. */
@NullMarked
package dev.mullion.server.config;

import org.jspecify.annotations.NullMarked;
