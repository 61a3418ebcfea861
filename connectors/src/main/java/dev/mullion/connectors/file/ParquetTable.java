package dev.mullion.connectors.file;

import dev.mullion.connectors.config.TableConfig;
import dev.mullion.connectors.file.table.DuckDbSql;
import dev.mullion.connectors.file.table.ScanTable;
import dev.mullion.connectors.file.table.StoredFile;
import dev.mullion.dialects.capability.NativeColumn;
import dev.mullion.dialects.capability.ReadOptions;
import dev.mullion.dialects.capability.StoredColumn;
import dev.mullion.dialects.capability.Version;
import dev.mullion.dialects.plan.Column;
import dev.mullion.dialects.plan.Table;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.source.Fragment;
import dev.mullion.engine.source.PartedTable;
import dev.mullion.engine.source.QueryScope;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Properties;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.duckdb.DuckDBDriver;

/**
 * Parquet files, which the executor always reads itself. Their columns are typed as a DuckDB source's are.
 *
 * @param reader the call of DuckDB's reader
 */
record ParquetTable(
        String source,
        String name,
        String origin,
        List<StoredFile> files,
        String reader,
        List<StoredColumn> stored,
        long rows,
        boolean partitioned,
        TableConfig config)
        implements ScanTable, PartedTable {
    /**
     * Reads the files' footers.
     *
     * @param partitioned whether folders named {@code key=value} give columns
     */
    static ParquetTable load(
            String source,
            String name,
            String origin,
            List<StoredFile> files,
            boolean partitioned,
            TableConfig config) {
        String reader = "read_parquet(" + DuckDbSql.paths(files) + ", union_by_name = true, hive_partitioning = "
                + partitioned + ")";
        Properties settings = new Properties();
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        try (Connection connection = new DuckDBDriver().connect("jdbc:duckdb:", settings);
                Statement statement = connection.createStatement()) {
            List<StoredColumn> columns = columns(statement, reader, source + "." + name, config);
            try (ResultSet count = statement.executeQuery(
                    "SELECT sum(num_rows) FROM parquet_file_metadata(" + DuckDbSql.paths(files) + ")")) {
                count.next();
                return new ParquetTable(
                        source, name, origin, files, reader, columns, count.getLong(1), partitioned, config);
            }
        } catch (SQLException failure) {
            String message = String.valueOf(failure.getMessage());
            if (message.contains("magic bytes") || message.contains("too small to be")) {
                message = message.lines().findFirst().orElse("")
                        + "; it is cut off, compressed as a whole, or not Parquet";
            }
            String first = message.lines().findFirst().orElse("");
            throw DuckDbSql.explain(files, first).orElseGet(() -> damaged(origin, first));
        }
    }

    @Override
    public List<Column> columns() {
        return stored.stream().map(StoredColumn::column).toList();
    }

    @Override
    public OptionalLong rowEstimate() {
        return OptionalLong.of(rows);
    }

    @Override
    public Map<String, String> stamps() {
        return files.stream().collect(Collectors.toMap(file -> file.path().toString(), StoredFile::stamp));
    }

    /** Files that lack a column, or hold it in a narrower type, are read only together with the rest. */
    @Override
    public Table only(Set<String> names) {
        List<StoredFile> named = files.stream()
                .filter(file -> names.contains(file.path().toString()))
                .toList();
        ParquetTable part = named.equals(files) ? this : load(source, name, origin, named, partitioned, config);
        return part.columns().equals(columns()) ? part : this;
    }

    @Override
    public Fragment scan(List<Integer> indexes) {
        List<StoredColumn> wanted = indexes.stream().map(stored::get).toList();
        return new Fragment.Embedded() {
            @Override
            public String text() {
                return ScanTable.describe(
                        wanted.stream().map(StoredColumn::column).toList(), origin);
            }

            @Override
            public String query(QueryScope scope) {
                files.forEach(StoredFile::checkUnchanged);
                StringJoiner select = new StringJoiner(", ").setEmptyValue("1");
                wanted.forEach(column -> select.add(
                        column.read().apply(DuckDbSql.name(column.origin().name()))));
                return "SELECT " + select + " FROM " + reader;
            }

            @Override
            public Optional<MullionException> explain(String message) {
                String first = message.lines().findFirst().orElse("");
                boolean ours = first.matches(
                        "(?i)(IO|Invalid|Invalid Input|Data Corruption) Error: .*(parquet|thrift|TProtocol|decompress|snappy|page header).*");
                return DuckDbSql.explain(files, first)
                        .or(() -> ours ? Optional.of(damaged(origin, first)) : Optional.empty());
            }
        };
    }

    private static List<StoredColumn> columns(Statement statement, String reader, String table, TableConfig config)
            throws SQLException {
        List<StoredColumn> columns = new ArrayList<>();
        try (ResultSet described = statement.executeQuery("DESCRIBE SELECT * FROM " + reader)) {
            while (described.next()) {
                String name = described.getString(1);
                columns.add(DuckDbSql.DIALECT.column(
                        new NativeColumn(
                                table, name, java.sql.Types.OTHER, described.getString(2), 0, 0, true, "binary"),
                        new ReadOptions(
                                Version.LATEST, config.numericScale(), config.misfitAsNull(), config.declared(name))));
            }
        }
        return columns;
    }

    private static MullionException damaged(String origin, String message) {
        return new MullionException(ErrorCode.MALFORMED_INPUT, "cannot read " + origin + ": " + message);
    }
}
