/** SQL databases as adapters, behind pools of JDBC connections. What differs is in a package for each vendor. */
@NullMarked
package dev.mullion.connectors.jdbc;

import org.jspecify.annotations.NullMarked;
