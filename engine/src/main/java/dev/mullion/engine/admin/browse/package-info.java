/** Lists sources, schemas, tables and columns, for SHOW and for JDBC's metadata. Uses the catalog. */
@NullMarked
package dev.mullion.engine.admin.browse;

import org.jspecify.annotations.NullMarked;
