/** What {@code bin/benchmark} runs. */
package dev.mullion.integration.benchmark;
