/** What admins are told: the capability report, and the {@code system} tables. Uses {@code source} and {@code probe}. */
@NullMarked
package dev.mullion.engine.admin.report;

import org.jspecify.annotations.NullMarked;
