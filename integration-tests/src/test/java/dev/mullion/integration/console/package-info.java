/** The admin console, in a real browser. */
package dev.mullion.integration.console;
