package dev.mullion.connectors.config;

/** What a source's location points at, which decides the keys that it takes. */
public enum LocationKind {
    FILES,
    HTTP,
    /** A database. */
    OTHER;

    public static LocationKind of(String location) {
        if (location.matches("(?is)https?://.*")) {
            return HTTP;
        }
        // One letter before the colon is a Windows drive.
        return location.matches("(?is)[a-z][a-z0-9+]+:.*|.*://.*|.*\\.(db|sqlite3?|duckdb)") ? OTHER : FILES;
    }
}
