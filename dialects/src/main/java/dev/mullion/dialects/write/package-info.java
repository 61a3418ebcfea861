/**
 * Writes a plan as one dialect's SQL, or says why it would not be exact. Asking and writing are one pass, so nothing
 * is ever sent that the capability table did not allow. Whether it should be sent is not asked here.
 */
@NullMarked
package dev.mullion.dialects.write;

import org.jspecify.annotations.NullMarked;
