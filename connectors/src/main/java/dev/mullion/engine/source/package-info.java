/** What the connectors of servers share in listing their tables. Uses no connector. */
@NullMarked
package dev.mullion.engine.source;

import org.jspecify.annotations.NullMarked;
