package dev.mullion.connectors.file.table;

import dev.mullion.connectors.file.format.ReadFindings;
import dev.mullion.connectors.file.format.ReadFindings.Layout;
import dev.mullion.connectors.file.value.ColumnReading;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Fragment;
import dev.mullion.plan.Column;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Types;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * Has the executor read JSON or CSV files itself, which is several times faster than through Java. It is told the layout
 * and every type, and guesses nothing; the surveys have shown that it will read these very bytes rightly.
 */
record DirectScan(RecordTable table, List<ColumnReading> wanted) implements Fragment.Embedded {
    /** Less than this is read in Java sooner than the executor starts. */
    private static final long WORTHWHILE_BYTES = 64 << 10;

    /** The executor would read what is appended to a file after its survey. */
    private static final Duration SETTLING = Duration.ofSeconds(1);

    /** What the files of one call of a reader must share. */
    private record Form(Layout layout, boolean compressed) {}

    /** Why the table must be read in Java, if it must; the words are empty when the reason is its size or its kind. */
    static Optional<String> obstacle(RecordTable table, List<ColumnReading> wanted) {
        List<StoredFile> files = files(table);
        if (files.stream().mapToLong(StoredFile::size).sum() < WORTHWHILE_BYTES
                || table.parts.get(0).survey().findings().layout() instanceof Layout.Log) {
            return Optional.of("");
        }
        Stream<String> ofFiles = table.parts.stream()
                .flatMap(part ->
                        part
                                .survey()
                                .findings()
                                .obstacle()
                                .map(why -> part.input().label() + " " + why)
                                .stream());
        Stream<String> ofColumns = wanted.stream()
                .filter(reading -> !reading.portable() || !hasPlainName(reading, wanted))
                .map(reading -> "the executor's reader would not give column "
                        + reading.column().name() + " exactly");
        Stream<String> inMotion = files.stream()
                .filter(file -> file.isFresh(SETTLING) || !file.isUnchanged())
                .map(file -> file.label() + " is being written");
        return Stream.concat(Stream.concat(ofFiles, ofColumns), inMotion).findFirst();
    }

    @Override
    public String text() {
        return table.describe(wanted);
    }

    @Override
    public String query(QueryScope scope) {
        table.beginRead(wanted, scope);
        checkRead();
        if (wanted.isEmpty()) {
            return "SELECT 1 FROM range(" + table.rows() + ")";
        }
        Map<Form, List<StoredFile>> groups = new LinkedHashMap<>();
        for (TablePart part : table.parts) {
            ReadFindings found = part.survey().findings();
            groups.computeIfAbsent(new Form(found.layout(), found.isCompressed()), form -> new ArrayList<>())
                    .add((StoredFile) part.input());
        }
        return String.join(
                " UNION ALL ", Each.map(groups.entrySet(), group -> select(group.getKey(), group.getValue())));
    }

    @Override
    public void checkRead() {
        files(table).forEach(StoredFile::checkUnchanged);
    }

    @Override
    public Optional<MullionException> explain(String message) {
        return DuckDbSql.explain(files(table), message);
    }

    private String select(Form form, List<StoredFile> files) {
        String shared = DuckDbSql.paths(files) + ", auto_detect = false, hive_partitioning = false, compression = "
                + (form.compressed() ? "'gzip'" : "'none'");
        return form.layout() instanceof Layout.Delimited delimited
                ? selectCsv(delimited, shared)
                : selectJson(form.layout().equals(new Layout.Json(true)), shared);
    }

    private String selectJson(boolean lines, String shared) {
        StringJoiner select = new StringJoiner(", ", "SELECT ", "");
        Set<String> types = new LinkedHashSet<>();
        for (ColumnReading reading : wanted) {
            Column column = reading.column();
            select.add("CAST(" + DuckDbSql.name(column.name()) + " AS " + typeName(reading) + ")");
            types.add(DuckDbSql.string(column.name()) + ": '"
                    + (Types.holdsJson(column.type()) ? "JSON" : typeName(reading)) + "'");
        }
        return select + " FROM read_json(" + shared + ", records = true, format = "
                + (lines ? "'newline_delimited'" : "'array'") + ", columns = {" + String.join(", ", types) + "})";
    }

    private String selectCsv(Layout.Delimited layout, String shared) {
        List<String> keys = Each.map(layout.names(), table.typing::key);
        List<String> types = new ArrayList<>(Collections.nCopies(keys.size(), "VARCHAR"));
        StringJoiner select = new StringJoiner(", ", "SELECT ", "");
        for (ColumnReading reading : wanted) {
            int place = keys.indexOf(table.typing.key(reading.column().name()));
            select.add("CAST(" + (place < 0 ? "NULL" : "c" + place) + " AS " + typeName(reading) + ")");
            if (place >= 0) {
                types.set(place, typeName(reading));
            }
        }
        String columns =
                String.join(", ", Each.index(types.size(), place -> "'c" + place + "': '" + types.get(place) + "'"));
        return select + " FROM read_csv(" + shared + ", header = " + layout.header() + ", delim = "
                + DuckDbSql.string(String.valueOf(layout.delimiter()))
                + ", quote = '\"', escape = '\"', strict_mode = true, columns = {" + columns + "})";
    }

    private static String typeName(ColumnReading reading) {
        return DuckDbSql.DIALECT.typeName(reading.column().type());
    }

    /** DuckDB's names ignore case, and cannot be empty or hold a NUL. */
    private static boolean hasPlainName(ColumnReading reading, List<ColumnReading> all) {
        String name = reading.column().name();
        return !name.isEmpty()
                && name.indexOf(0) < 0
                && all.stream()
                        .map(other -> other.column().name())
                        .noneMatch(other -> other.equalsIgnoreCase(name) && !other.equals(name));
    }

    private static List<StoredFile> files(RecordTable table) {
        return table.parts.stream()
                .map(TablePart::input)
                .filter(StoredFile.class::isInstance)
                .map(StoredFile.class::cast)
                .toList();
    }
}
