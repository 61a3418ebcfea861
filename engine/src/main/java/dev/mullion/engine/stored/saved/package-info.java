/** CREATE TABLE AS, INSERT INTO and DROP TABLE: who may save what where. Uses {@code local}. */
@NullMarked
package dev.mullion.engine.stored.saved;

import org.jspecify.annotations.NullMarked;
