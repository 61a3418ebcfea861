package dev.mullion.engine.store;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.duckdb.EmbeddedDuckDb;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.plan.Column;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.apache.calcite.rel.type.RelDataType;

/** Writes one Parquet file. The rows gather in a DuckDB of its own, which spills beside the file. Used by one thread. */
public final class ParquetWriter implements AutoCloseable {
    private static final String ROWS = "rows";

    /** The digits that pass exactly through JSON, in which nested values are held. */
    private static final int NESTED_DIGITS = 15;

    private final Path file;
    private final List<Column> columns;
    private final Transaction scratch;
    private final QueryScope.Registration stop;

    /** A column whose type Parquet does not {@link #keeps keep} is written as its text. */
    public ParquetWriter(Path file, List<Column> columns, QueryScope scope) {
        this.file = file;
        this.columns = columns;
        this.scratch = open(file);
        this.stop = scratch.stoppedBy(scope);
        scratch.update(
                "CREATE TEMPORARY TABLE " + ROWS + " (" + StoreRows.definitions(Each.map(columns, Column::type)) + ")");
    }

    /** Whether a value of the type reads back as the same value of the same type. */
    public static boolean keeps(RelDataType type) {
        return Types.isJson(type)
                || Kind.of(type) == Kind.UUID
                || (!Kind.of(type).isRich() && !Types.isDuration(type))
                || nested(type).isPresent();
    }

    /** The value that a file was written with under a key. */
    public static Optional<String> note(Path file, String key) {
        try (Transaction reading = open(file)) {
            return reading
                    .query(
                            "SELECT decode(value) FROM parquet_kv_metadata(" + literal(file)
                                    + ") WHERE key = encode(?)",
                            row -> row.getString(1),
                            key)
                    .stream()
                    .findFirst();
        }
    }

    public void add(Batch rows) {
        StoreRows.stage(scratch, ROWS, rows, new long[0]);
    }

    /**
     * Writes the file, and forces it to the disk.
     *
     * @param earlier a file whose rows come first, and that has these columns or more
     */
    public void finish(Optional<Path> earlier, Map<String, String> notes) throws IOException {
        String own = "SELECT "
                + String.join(
                        ", ",
                        Each.index(
                                columns.size(),
                                place -> typed(place) + " AS "
                                        + StoreRows.quote(columns.get(place).name())))
                + " FROM " + ROWS;
        String metadata = notes.isEmpty()
                ? ""
                : ", KV_METADATA {"
                        + Each.text(
                                notes.entrySet(),
                                note -> note.getKey() + ": encode(" + StoreRows.text(note.getValue()) + ")")
                        + "}";
        scratch.update("COPY ("
                + earlier.map(path -> "FROM read_parquet(" + literal(path)
                                + ", hive_partitioning = false) UNION ALL BY NAME ")
                        .orElse("")
                + own + ") TO " + StoreRows.text(file.toString())
                + " (FORMAT parquet, USE_TMP_FILE false, ROW_GROUP_SIZE 65536" + metadata + ")");
        try (FileChannel written = FileChannel.open(file, StandardOpenOption.WRITE)) {
            written.force(true);
        }
    }

    @Override
    public void close() {
        stop.close();
        scratch.close();
    }

    private String typed(int place) {
        RelDataType type = columns.get(place).type();
        String name = ROWS + "." + StoreRows.name(place);
        if (Types.isJson(type) || Kind.of(type) == Kind.UUID) {
            return "CAST(" + name + " AS " + Kind.of(type) + ")";
        }
        return nested(type)
                .map(own -> "CAST(CAST(" + name + " AS JSON) AS " + own + ")")
                .orElse(name);
    }

    /** DuckDB's name for a nested type whose parts all pass exactly. */
    private static Optional<String> nested(RelDataType type) {
        if (!Kind.of(type).isNested()) {
            return Optional.empty();
        }
        List<String> parts =
                Types.parts(type).stream().flatMap(part -> part(part).stream()).toList();
        if (parts.size() < Types.parts(type).size() || parts.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(
                switch (Kind.of(type)) {
                    case ARRAY -> parts.get(0) + "[]";
                    case MAP -> "MAP(" + String.join(", ", parts) + ")";
                    default ->
                        "STRUCT("
                                + String.join(
                                        ", ",
                                        Each.index(
                                                parts.size(),
                                                place -> StoreRows.quote(Types.names(type)
                                                                .get(place)) + " " + parts.get(place)))
                                + ")";
                });
    }

    private static Optional<String> part(RelDataType type) {
        return switch (Kind.of(type)) {
            case BOOLEAN, INTEGER, BIGINT, DOUBLE, TEXT, DATE, TIME, TIMESTAMP ->
                Optional.of(StoreRows.typeName(type)).filter(_name -> !Types.isDuration(type));
            case DECIMAL -> Optional.of(StoreRows.typeName(type)).filter(_name -> type.getPrecision() <= NESTED_DIGITS);
            case UUID -> Optional.of("UUID");
            default -> nested(type);
        };
    }

    /** A reader takes a path for a glob. */
    private static String literal(Path file) {
        return StoreRows.text(file.toString().replaceAll("[*?\\[]", "[$0]"));
    }

    private static Transaction open(Path file) {
        Function<SQLException, MullionException> failures = failure -> ErrorCode.SOURCE_FAILED.causedBy(
                failure,
                "cannot use " + file + ": "
                        + String.valueOf(failure.getMessage())
                                .lines()
                                .findFirst()
                                .orElse(""));
        try {
            Connection connection = EmbeddedDuckDb.open(
                    "", Map.of("memory_limit", "256MB", "threads", "1", "temp_directory", file + ".spill"), List.of());
            connection.setAutoCommit(false);
            return new Transaction(connection, failures);
        } catch (SQLException failure) {
            throw failures.apply(failure);
        }
    }
}
