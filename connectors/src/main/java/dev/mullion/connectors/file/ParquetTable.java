package dev.mullion.connectors.file;

import dev.mullion.connectors.config.TableConfig;
import dev.mullion.connectors.file.table.DuckDbSql;
import dev.mullion.connectors.file.table.ScanTable;
import dev.mullion.connectors.file.table.StoredFile;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Fragment;
import dev.mullion.engine.source.PartedTable;
import dev.mullion.plan.Column;
import dev.mullion.plan.Each;
import dev.mullion.plan.SourceTable;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Properties;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.duckdb.DuckDBDriver;

/** Parquet files, which the executor always reads itself. Their columns are typed as a DuckDB source's are. */
record ParquetTable(
        String source, String name, String origin, List<ParquetGroup> groups, List<ParquetColumn> typed, long rows)
        implements ScanTable, PartedTable {
    /** Reads the files' footers. */
    static ParquetTable load(String source, String name, String origin, List<StoredFile> files, TableConfig config) {
        Properties settings = new Properties();
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        settings.setProperty("memory_limit", "128MB");
        settings.setProperty("temp_directory", "");
        settings.setProperty("threads", "1");
        try (Connection connection = new DuckDBDriver().connect("jdbc:duckdb:", settings);
                Statement statement = connection.createStatement()) {
            List<ParquetGroup> groups = ParquetGroup.of(statement, files, source + "." + name);
            try (ResultSet count = statement.executeQuery(
                    "SELECT sum(num_rows) FROM parquet_file_metadata(" + DuckDbSql.paths(files) + ")")) {
                count.next();
                return new ParquetTable(
                        source, name, origin, groups, ParquetColumn.of(groups, config), count.getLong(1));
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
        return Each.map(typed, ParquetColumn::column);
    }

    List<StoredFile> files() {
        return groups.stream()
                .flatMap(group -> group.files().stream())
                .sorted(Comparator.comparing(StoredFile::path))
                .toList();
    }

    @Override
    public OptionalLong rowEstimate() {
        return OptionalLong.of(rows);
    }

    @Override
    public Map<String, String> stamps() {
        return files().stream().collect(Collectors.toMap(file -> file.path().toString(), StoredFile::stamp));
    }

    /** The columns keep the types that all the files give them. */
    @Override
    public SourceTable only(Set<String> names) {
        List<ParquetGroup> named = groups.stream()
                .map(group -> new ParquetGroup(
                        Each.filter(
                                group.files(),
                                file -> names.contains(file.path().toString())),
                        group.stored()))
                .filter(group -> !group.files().isEmpty())
                .toList();
        return new ParquetTable(source, name, origin, named, typed, rows);
    }

    @Override
    public Fragment scan(List<Integer> indexes) {
        List<ParquetColumn> wanted = Each.map(indexes, typed::get);
        return new Fragment.Embedded() {
            @Override
            public String text() {
                return ScanTable.describe(Each.map(wanted, ParquetColumn::column), origin);
            }

            @Override
            public String query(QueryScope scope) {
                wanted.forEach(column -> column.doubt().ifPresent(why -> {
                    throw ErrorCode.MALFORMED_INPUT.error(why);
                }));
                checkRead();
                StringJoiner union = new StringJoiner(" UNION ALL ");
                for (ParquetGroup group : groups) {
                    StringJoiner select = new StringJoiner(", ").setEmptyValue("1");
                    wanted.forEach(column -> select.add(column.read(group)));
                    group.relations().forEach(relation -> union.add("SELECT " + select + " FROM " + relation));
                }
                return union.toString();
            }

            @Override
            public void checkRead() {
                files().forEach(StoredFile::checkUnchanged);
            }

            @Override
            public Optional<MullionException> explain(String message) {
                String first = message.lines().findFirst().orElse("");
                boolean ours = first.matches(
                        "(?i)(IO|Invalid|Invalid Input|Data Corruption) Error: .*(parquet|thrift|TProtocol|decompress|snappy|page header|encoding is).*");
                return DuckDbSql.explain(files(), first)
                        .or(() -> ours ? Optional.of(damaged(origin, first)) : Optional.empty());
            }
        };
    }

    private static MullionException damaged(String origin, String message) {
        return ErrorCode.MALFORMED_INPUT.error("cannot read " + origin + ": " + message);
    }
}
