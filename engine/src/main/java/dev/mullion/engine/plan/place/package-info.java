/**
 * Cuts out of a plan the largest parts that single sources compute exactly, and keeps a reason for each operator that
 * stays. Uses {@code source}, {@code estimate} and {@code rewrite}.
 */
@NullMarked
package dev.mullion.engine.plan.place;

import org.jspecify.annotations.NullMarked;
