package dev.mullion.connectors.jdbc;

import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.connectors.config.TableConfig;
import dev.mullion.connectors.jdbc.driver.JdbcCatalog;
import dev.mullion.connectors.jdbc.write.WritableDatabase;
import dev.mullion.dialects.capability.NativeColumn;
import dev.mullion.dialects.capability.ReadOptions;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.dialects.capability.SqlTable;
import dev.mullion.dialects.capability.StoredColumn;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.Suggestions;
import dev.mullion.engine.source.CatalogCache;
import dev.mullion.engine.source.Inquiry;
import dev.mullion.engine.source.TableSchema;
import dev.mullion.plan.Column;
import dev.mullion.plan.Each;
import dev.mullion.plan.SourceTable;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;

/** One schema of a database: what its catalog says of the tables, joined with what the config says. */
final class JdbcSchema extends TableSchema {
    private final SourceConfig config;
    private final Database database;
    private final ColumnScales scales;
    private final CatalogCache cache;
    private final Inquiry inquiry;
    private final String schema;

    JdbcSchema(
            SourceConfig config,
            Database database,
            ColumnScales scales,
            CatalogCache cache,
            Inquiry inquiry,
            String schema) {
        this.config = config;
        this.database = database;
        this.scales = scales;
        this.cache = cache;
        this.inquiry = inquiry;
        this.schema = schema;
    }

    /** The names of this schema and of all beside it. It must be the default one. */
    Set<String> schemaNames() {
        return cache.names(List.of("schemas"), inquiry, () -> {
            Set<String> names = new TreeSet<>(call(metadata()::schemas));
            if (!schema.isEmpty() || !defined().isEmpty()) {
                names.add(schema);
            }
            return names;
        });
    }

    @Override
    protected Set<String> list() {
        return cache.names(List.of("tables", schema), inquiry, this::askTables);
    }

    @Override
    protected SourceTable describe(String name) {
        return cache.table(schema, name, inquiry, () -> askTable(name), known -> isUnchanged((SqlTable) known));
    }

    private Set<String> askTables() {
        Set<String> defined = defined();
        Set<String> names = new TreeSet<>(defined);
        if (!schema.isEmpty()) {
            call(connection -> metadata().tables(connection, schema)).stream()
                    .filter(name -> config.shows(schema, name) && !WritableDatabase.isBookkeeping(name))
                    .filter(name -> defined.stream().noneMatch(name::equalsIgnoreCase))
                    .forEach(names::add);
        }
        return names;
    }

    /** The database's views, and the tables that the config defines by a query. */
    @Override
    public Set<String> viewNames() {
        return cache.names(List.of("views", schema), inquiry, () -> {
            Set<String> names = defined();
            if (!schema.isEmpty()) {
                names.addAll(call(connection -> metadata().views(connection, schema)));
            }
            return names;
        });
    }

    /** Leaves the tables that have declared columns to {@link #describe}, which says what is wrong with a declaration. */
    @Override
    public Map<String, List<Column>> knownColumns() {
        if (schema.isEmpty()) {
            return Map.of();
        }
        Set<String> defined = defined();
        Map<String, List<Column>> tables = new HashMap<>();
        call(connection -> metadata().allColumns(connection, schema, name -> label(name)))
                .forEach((name, columns) -> {
                    TableConfig options = config.table(schema, name);
                    if (!defined.contains(name) && options.columns().isEmpty()) {
                        tables.put(
                                name,
                                Each.map(
                                        columns,
                                        column -> stored(column, options).column()));
                    }
                });
        return tables;
    }

    private SqlTable askTable(String name) {
        TableConfig options = config.table(schema, name);
        String label = label(name);
        if (defined().contains(name)) {
            String query = options.sql().orElseThrow().strip().replaceFirst(";$", "");
            List<NativeColumn> columns = call(connection -> metadata().columnsOfQuery(connection, query, label));
            return new SqlTable(
                    config.name(),
                    schema,
                    name,
                    stored(label, columns, options),
                    OptionalLong.empty(),
                    Map.of(),
                    query);
        }
        List<NativeColumn> columns = call(connection -> described(connection, name, label));
        if (columns.isEmpty()) {
            throw ErrorCode.UNKNOWN_TABLE.error("table " + label + " is gone, or has no column to read");
        }
        return new TableMeasures(database, inquiry.scope(), schema, name)
                .table(config.name(), stored(label, columns, options));
    }

    /** Whether it has the same columns and the same count of rows, which gathering statistics anew would have changed. */
    private boolean isUnchanged(SqlTable known) {
        if (database.dialect().statisticsQuery().isEmpty()
                || known.columnStatistics().isEmpty()) {
            return false;
        }
        String label = label(known.name());
        TableMeasures measures = new TableMeasures(database, inquiry.scope(), schema, known.name());
        Map.Entry<List<NativeColumn>, OptionalLong> now =
                call(connection -> Map.entry(described(connection, known.name(), label), measures.rows(connection)));
        return !now.getKey().isEmpty()
                && known.isConfirmedBy(new SqlTable(
                        config.name(),
                        schema,
                        known.name(),
                        stored(label, now.getKey(), config.table(schema, known.name())),
                        now.getValue(),
                        known.columnStatistics(),
                        known.indexes(),
                        ""));
    }

    private String label(String table) {
        return config.name() + "." + (schema.equals(database.defaultSchema()) ? "" : schema + ".") + table;
    }

    private JdbcCatalog metadata() {
        return database.driver().metadata();
    }

    private <T> T call(Database.Work<T> work) {
        return database.call(inquiry.scope(), work);
    }

    /** The tables that the config defines by a query: as {@code schema.name}, or as a bare name in the default schema. */
    private Set<String> defined() {
        Set<String> names = new HashSet<>();
        config.tables().forEach((key, table) -> {
            int dot = key.indexOf('.');
            boolean here =
                    dot < 0 ? schema.equals(database.defaultSchema()) : schema.equalsIgnoreCase(key.substring(0, dot));
            if (here && table.sql().isPresent()) {
                names.add(key.substring(dot + 1));
            }
        });
        return names;
    }

    private List<StoredColumn> stored(String label, List<NativeColumn> columns, TableConfig options) {
        List<String> names = Each.map(columns, NativeColumn::name);
        for (String declared : options.columns().keySet()) {
            if (names.stream().noneMatch(declared::equalsIgnoreCase)) {
                throw ErrorCode.CONFIG.error("the config declares a column " + declared + " that " + label
                        + " does not have" + Suggestions.didYouMean(declared, names));
            }
        }
        return Each.map(columns, column -> stored(column, options));
    }

    private StoredColumn stored(NativeColumn column, TableConfig options) {
        ReadOptions reading = new ReadOptions(
                database.profile().version(),
                scales.of(column, options),
                options.misfitAsNull(),
                options.declared(column.name()));
        try {
            return database.dialect().column(column, reading);
        } catch (Refusal refusal) {
            throw ErrorCode.CONFIG.error("column " + column.name() + " of " + column.table() + ": " + refusal.reason());
        }
    }

    private List<NativeColumn> described(Connection connection, String table, String label) throws SQLException {
        Map<String, List<String>> details = new HashMap<>();
        Optional<String> query =
                database.dialect().columnQuery(database.profile().version());
        if (query.isPresent()) {
            ask(connection, query.get(), schema, table, 4).forEach(row -> details.put(row.get(0), row));
        }
        return Each.map(metadata().columns(connection, schema, table, label), column -> {
            List<String> more = details.getOrDefault(column.name(), List.of("", column.collation(), "", ""));
            return new NativeColumn(
                    label,
                    column.name(),
                    column.jdbcType(),
                    more.get(2).isEmpty() ? column.typeName() : more.get(2),
                    column.precision(),
                    column.scale(),
                    column.nullable() || !more.get(3).isEmpty(),
                    more.get(1));
        });
    }

    /** Runs a query whose two parameters are a schema and a table, and gives so many columns of each row. */
    static List<List<String>> ask(Connection connection, String query, String schema, String table, int width)
            throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(query)) {
            statement.setString(1, schema);
            statement.setString(2, table);
            try (ResultSet rows = statement.executeQuery()) {
                List<List<String>> found = new ArrayList<>();
                while (rows.next()) {
                    List<String> row = new ArrayList<>();
                    for (int column = 1; column <= width; column++) {
                        row.add(
                                column > rows.getMetaData().getColumnCount()
                                        ? ""
                                        : Objects.requireNonNullElse(rows.getString(column), ""));
                    }
                    found.add(row);
                }
                return found;
            }
        }
    }
}
