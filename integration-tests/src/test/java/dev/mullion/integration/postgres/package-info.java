/** PostgreSQL's protocol, through its real clients and with PostgreSQL itself as the judge. */
package dev.mullion.integration.postgres;
