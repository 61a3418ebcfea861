/** What released versions stored, read by this one. */
package dev.mullion.integration.upgrade;
