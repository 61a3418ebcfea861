/** Damages valid statements at random, and checks that each still gives rows or a clean error. */
package dev.mullion.integration.mutation;
