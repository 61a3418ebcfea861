/**
 * The tables of {@code pg_catalog} and {@code information_schema}. They are bound like any others, and get their rows
 * just before a plan is placed, when it is known which of the sources' tables the query asks about.
 */
@NullMarked
package dev.mullion.engine.admin.dictionary;

import org.jspecify.annotations.NullMarked;
