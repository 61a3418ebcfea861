package dev.mullion.connectors.file.table;

import dev.mullion.dialects.capability.Dialect;
import dev.mullion.engine.duckdb.EmbeddedDuckDb;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Pieces of the queries by which the executor reads files. */
public final class DuckDbSql {
    public static final Dialect DIALECT = EmbeddedDuckDb.DIALECT;

    private DuckDbSql() {}

    public static String string(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    public static String name(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** A list of exactly these files. DuckDB takes every path for a glob. */
    public static String paths(List<StoredFile> files) {
        return files.stream()
                .map(file -> string(file.path().toAbsolutePath().toString().replaceAll("[*?\\[]", "[$0]")))
                .collect(Collectors.joining(", ", "[", "]"));
    }

    /** The error for a message from DuckDB that names one of the files. */
    public static Optional<MullionException> explain(List<StoredFile> files, String message) {
        return files.stream()
                .filter(file -> message.contains(file.path().toAbsolutePath().toString()))
                .findFirst()
                .map(file -> (message.contains("IO Error") ? ErrorCode.SOURCE_FAILED : ErrorCode.MALFORMED_INPUT)
                        .error("cannot read " + file.label() + ": "
                                + message.lines().findFirst().orElse("")));
    }
}
