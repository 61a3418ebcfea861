/**
 * Turns the text of SQL and algebra scripts into statements. One lexer reads both. SQL, and the algebra's expressions,
 * are then translated into tokens for Calcite's grammar. Looks up no table.
 */
@NullMarked
package dev.mullion.engine.language.parse;

import org.jspecify.annotations.NullMarked;
