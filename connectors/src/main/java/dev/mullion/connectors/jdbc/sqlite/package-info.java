/**
 * The driver for SQLite, and the functions that its dialect's SQL calls. SQLite runs in our process, so Java supplies
 * the types and the errors that it lacks. Uses {@code driver} and {@code write}.
 */
@NullMarked
package dev.mullion.connectors.jdbc.sqlite;

import org.jspecify.annotations.NullMarked;
