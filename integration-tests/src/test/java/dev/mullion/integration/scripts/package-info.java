/** Scripts of queries, with the rules that must and must not fire, and their plans or rows. Needs no database. */
package dev.mullion.integration.scripts;
