package dev.mullion.engine.admin.dictionary;

import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.scope.QueryScope;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Who reads the dictionary, and in which statement.
 *
 * @param settings all of the session's, as SHOW gives them
 * @param processId 0 unless the client speaks PostgreSQL's protocol
 */
public record Viewpoint(Catalog catalog, Supplier<Map<String, String>> settings, int processId, QueryScope scope) {}
