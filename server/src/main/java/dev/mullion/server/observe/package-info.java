/** What an operator watches: the sources' health, Prometheus metrics and the query log. Uses only the engine. */
@NullMarked
package dev.mullion.server.observe;

import org.jspecify.annotations.NullMarked;
