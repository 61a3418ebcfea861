package dev.mullion.engine.run;

import java.time.Duration;

/**
 * How queries take turns.
 *
 * @param running how many run at once, though a source on which none is running may always start one
 * @param queued how many of one user's may wait for the same sources
 * @param longestWait after which one that waits is refused
 */
public record QueueLimits(int running, int queued, Duration longestWait) {}
