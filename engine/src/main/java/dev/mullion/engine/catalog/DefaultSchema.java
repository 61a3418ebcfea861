package dev.mullion.engine.catalog;

/**
 * Where a session looks for a table whose name is not written in full: JDBC's default catalog and schema.
 *
 * @param source empty for none, when a bare name is looked for in every source
 * @param schema empty for the source's own default
 */
public record DefaultSchema(String source, String schema) {
    public static final DefaultSchema NONE = new DefaultSchema("", "");
}
