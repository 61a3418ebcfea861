package dev.mullion.engine.source;

import dev.mullion.engine.scope.SharedSnapshots;

/** How several reads of one source can be made to see it at one {@link SharedSnapshots}. */
public enum SnapshotSharing {
    /** They cannot. */
    NONE,
    /** Nothing can write to it while we have it open. */
    UNCHANGING,
    /** They take turns in one transaction, so one must end before the next begins. */
    ONE_CONNECTION,
    /** Each connection takes up a snapshot that another keeps. */
    EXPORTED
}
