/** Queries as analysts write them for PostgreSQL and Trino, judged by those systems. */
package dev.mullion.integration.analyst;
