/** What a BI tool finds in real databases through Avatica's driver, and how quickly. */
package dev.mullion.integration.browse;
