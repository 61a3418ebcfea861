package dev.mullion.engine.admin.dictionary;

/**
 * A source's schema as the dictionary shows it.
 *
 * @param name in pg_catalog
 * @param catalog its catalog in information_schema
 * @param standardName its name there
 */
record Namespace(int oid, String source, String schema, String name, String catalog, String standardName) {}
