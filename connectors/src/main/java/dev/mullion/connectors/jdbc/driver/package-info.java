/** What a vendor's package implements, with plain JDBC for defaults. What SQL means there is the dialect's matter. */
@NullMarked
package dev.mullion.connectors.jdbc.driver;

import org.jspecify.annotations.NullMarked;
