package dev.mullion.dialects.capability;

import java.util.Optional;

/** A kind of source that has a row in the capability report, whether or not it speaks SQL. */
public interface SourceKind {
    /** Its name in the config's {@code dialect}, such as {@code postgresql}. */
    String name();

    /** Its name in a sentence, such as {@code PostgreSQL}. */
    String title();

    CapabilityTable capabilities();

    /** Why windows stay in the engine unless the source says {@code windows: true}; empty when they need no such word. */
    default Optional<String> windowsOffByDefault() {
        return Optional.empty();
    }

    /** Whether the project's tests run it on a real server. A source of any other is probed on first use. */
    default boolean isVerified() {
        return true;
    }

    /** Empty where nothing that it computes exactly is kept for its cost: it is as quick as the engine, or has not been measured. */
    default Optional<Speeds> speeds() {
        return Optional.empty();
    }
}
