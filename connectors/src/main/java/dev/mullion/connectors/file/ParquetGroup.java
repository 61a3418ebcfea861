package dev.mullion.connectors.file;

import dev.mullion.connectors.file.format.KeyFolders;
import dev.mullion.connectors.file.table.DuckDbSql;
import dev.mullion.connectors.file.table.StoredFile;
import dev.mullion.dialects.capability.NativeColumn;
import dev.mullion.plan.Each;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Parquet files that have the same columns, and lie in folders of the same keys.
 *
 * @param stored the columns as the executor's reader describes them
 */
record ParquetGroup(List<StoredFile> files, List<NativeColumn> stored) {
    /** The type name given to a decimal of more digits than the reader has, which it would turn into a DOUBLE. */
    static final String TOO_WIDE = "a decimal of more than 38 digits";

    /** Marks, in place of a collation, the times that Spark and Impala store as a day and nanoseconds. */
    static final String INT96 = "INT96";

    private static final String SCHEMAS = """
            SELECT file_name, list((name, type, duckdb_type, repetition_type, num_children, logical_type) ORDER BY column_id)::VARCHAR,
                   list(name) FILTER (precision > 38), list(name) FILTER (type = 'INT96')
            FROM parquet_schema(%s) WHERE column_id > 0 GROUP BY 1""";

    private record Footer(String schema, List<Object> tooWide, List<Object> int96) {}

    /** Reads the files' footers. */
    static List<ParquetGroup> of(Statement statement, List<StoredFile> files, String table) throws SQLException {
        Map<Path, Footer> footers = new HashMap<>();
        try (ResultSet rows = statement.executeQuery(SCHEMAS.formatted(DuckDbSql.paths(files)))) {
            while (rows.next()) {
                footers.put(
                        Path.of(rows.getString(1)).normalize(),
                        new Footer(rows.getString(2), names(rows.getArray(3)), names(rows.getArray(4))));
            }
        }
        Function<StoredFile, Footer> footer = file ->
                Objects.requireNonNull(footers.get(file.path().toAbsolutePath().normalize()));
        List<ParquetGroup> groups = new ArrayList<>();
        for (List<StoredFile> alike :
                grouped(files, file -> List.of(footer.apply(file), Each.map(file.folders(), KeyFolders.Value::key)))) {
            groups.add(new ParquetGroup(alike, describe(statement, alike.get(0), footer.apply(alike.get(0)), table)));
        }
        return groups;
    }

    Optional<NativeColumn> column(String name) {
        return Each.first(stored, column -> column.name().equalsIgnoreCase(name));
    }

    /** The keys of its folders that no stored column has for its name. */
    List<KeyFolders.Value> keys(StoredFile file) {
        return Each.filter(file.folders(), folder -> column(folder.key()).isEmpty());
    }

    /** Relations that together have the rows, each with the stored columns and those of {@link #keys}. */
    List<String> relations() {
        if (keys(files.get(0)).isEmpty()) {
            return List.of(reader(files, "false"));
        }
        if (files.stream().allMatch(this::hasOnlyItsOwnKeys)) {
            return List.of(reader(
                    files,
                    "true, hive_types = "
                            + keys(files.get(0)).stream()
                                    .map(key -> DuckDbSql.string(key.key()) + ": '"
                                            + DuckDbSql.DIALECT.typeName(key.type()) + "'")
                                    .collect(Collectors.joining(", ", "{", "}"))));
        }
        return Each.map(
                grouped(files, this::keys),
                alike -> keys(alike.get(0)).stream()
                        .map(key -> "CAST(" + key.text().map(DuckDbSql::string).orElse("NULL") + " AS "
                                + DuckDbSql.DIALECT.typeName(key.type()) + ") AS " + DuckDbSql.name(key.key()))
                        .collect(Collectors.joining(", ", "(SELECT *, ", " FROM " + reader(alike, "false") + ")")));
    }

    /** The reader takes keys from the whole path, and lets them replace stored columns. */
    private boolean hasOnlyItsOwnKeys(StoredFile file) {
        String path = file.path().toAbsolutePath().toString();
        return path.chars().filter(each -> each == '=').count() == keys(file).size()
                && keys(file).stream()
                        .allMatch(key ->
                                path.contains("/" + key.key() + "=" + key.text().orElse("NULL") + "/")
                                        && !key.text().orElse("").equalsIgnoreCase("null"));
    }

    private static List<NativeColumn> describe(Statement statement, StoredFile file, Footer footer, String table)
            throws SQLException {
        List<NativeColumn> columns = new ArrayList<>();
        try (ResultSet described = statement.executeQuery("DESCRIBE SELECT * FROM " + reader(List.of(file), "false"))) {
            while (described.next()) {
                String name = described.getString(1);
                String type = described.getString(2);
                // A nested one is known only by its own name.
                boolean tooWide = type.equals("DOUBLE")
                        ? footer.tooWide.contains(name)
                        : type.contains("DOUBLE")
                                && footer.tooWide.stream()
                                        .anyMatch(
                                                inner -> type.contains(inner + " DOUBLE") || type.contains("DOUBLE["));
                columns.add(new NativeColumn(
                        table,
                        name,
                        java.sql.Types.OTHER,
                        tooWide ? TOO_WIDE : type,
                        0,
                        0,
                        true,
                        type.equals("TIMESTAMP") && footer.int96.contains(name) ? INT96 : "binary"));
            }
        }
        return columns;
    }

    private static String reader(List<StoredFile> files, String partitioning) {
        return "read_parquet(" + DuckDbSql.paths(files) + ", hive_partitioning = " + partitioning + ")";
    }

    private static List<Object> names(java.sql.@Nullable Array list) throws SQLException {
        return list == null ? List.of() : List.of((Object[]) list.getArray());
    }

    private static Collection<List<StoredFile>> grouped(List<StoredFile> files, Function<StoredFile, Object> key) {
        return files.stream()
                .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
                .values();
    }
}
