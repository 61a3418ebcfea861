/** TUMBLE, HOP and continuous queries, on real databases. */
package dev.mullion.integration.continuous;
