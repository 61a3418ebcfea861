package dev.mullion.engine.source;

import com.google.common.collect.Maps;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.plan.SourceTable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.schema.Schema;
import org.apache.calcite.schema.Table;
import org.apache.calcite.schema.impl.AbstractSchema;

/**
 * A source as a Calcite schema. Its sub-schemas are the source's own, and its tables those of the default one. Making it
 * does no I/O; any question may, and fails with a {@link MullionException}.
 */
public final class SourceSchema extends AbstractSchema {
    private final String name;
    private final Supplier<String> defaultName;
    private final Supplier<Set<String>> names;
    private final Function<String, TableSchema> schemas;

    public SourceSchema(
            String name,
            Supplier<String> defaultName,
            Supplier<Set<String>> names,
            Function<String, TableSchema> schemas) {
        this.name = name;
        this.defaultName = defaultName;
        this.names = names;
        this.schemas = schemas;
    }

    /** A source that has one schema. */
    public static SourceSchema of(String name, String schema, Supplier<TableSchema> tables) {
        return new SourceSchema(name, () -> schema, () -> Set.of(schema), _schema -> tables.get());
    }

    /** The source's name. */
    public String name() {
        return name;
    }

    public Set<String> schemaNames() {
        return names.get();
    }

    /** The schema that {@code source.table} means. */
    public String defaultSchemaName() {
        return defaultName.get();
    }

    public TableSchema defaultSchema() {
        return schema(defaultSchemaName());
    }

    /** The default schema or one of the sub-schemas, spelled exactly. */
    public TableSchema schema(String schema) {
        return schemas.apply(schema);
    }

    /** A table, spelled exactly. */
    public SourceTable table(String schema, String table) {
        return schema(schema)
                .table(table)
                .orElseThrow(
                        () -> ErrorCode.UNKNOWN_TABLE.error("unknown table " + new TableName(name, schema, table)));
    }

    /** The tables of all its schemas. */
    public List<TableName> tableNames() {
        return names.get().stream()
                .flatMap(schema -> schema(schema).names().stream().map(table -> new TableName(name, schema, table)))
                .toList();
    }

    @Override
    protected Map<String, Schema> getSubSchemaMap() {
        return Maps.asMap(names.get(), this::schema);
    }

    @Override
    protected Map<String, Table> getTableMap() {
        return defaultSchema().getTableMap();
    }
}
