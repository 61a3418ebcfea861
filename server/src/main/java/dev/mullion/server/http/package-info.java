/** What every HTTP request has: a sender, an origin and a reply. Uses {@code access} and {@code config}. */
@NullMarked
package dev.mullion.server.http;

import org.jspecify.annotations.NullMarked;
