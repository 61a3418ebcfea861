/** Rollups against real databases: refreshing, finding changes, rewriting queries and exporting. */
package dev.mullion.integration.rollup;
