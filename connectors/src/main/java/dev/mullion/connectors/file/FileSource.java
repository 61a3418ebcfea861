package dev.mullion.connectors.file;

import dev.mullion.connectors.config.FileConfig.Format;
import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.connectors.config.TableConfig;
import dev.mullion.connectors.file.format.KeyFolders;
import dev.mullion.connectors.file.format.RecordReader;
import dev.mullion.connectors.file.table.RecordTable;
import dev.mullion.connectors.file.table.ScanSource;
import dev.mullion.connectors.file.table.ScanTable;
import dev.mullion.connectors.file.table.StoredFile;
import dev.mullion.connectors.file.table.TablePart;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.ScanConvention;
import dev.mullion.engine.source.Sink;
import dev.mullion.engine.source.SourceDescription;
import dev.mullion.engine.source.TableSchema;
import dev.mullion.plan.Each;
import dev.mullion.plan.SourceTable;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A file, a folder or a glob. It is listed afresh for every query, so that new and changed files are seen. */
public final class FileSource extends ScanSource implements Sink.Folders {
    public static final ScanConvention.Kind KIND = new ScanConvention.Kind("files", "Files", "a file can only be read");

    private final Surveys surveys = new Surveys();
    private final SheetTables sheets = new SheetTables();
    private final Map<String, ParquetTable> footers = new ConcurrentHashMap<>();

    public FileSource(SourceConfig config) {
        super(config, KIND);
    }

    @Override
    protected TableSchema tables(QueryScope scope) {
        Map<String, List<Location>> listing = listing();
        return TableSchema.of(
                shown(listing.keySet()), name -> table(name, Objects.requireNonNull(listing.get(name)), scope));
    }

    private SourceTable table(String name, List<Location> locations, QueryScope scope) {
        TableConfig options = config.table(ScanTable.SCHEMA, name);
        String origin = Each.text(locations, Location::toString);
        List<StoredFile> files = locations.stream()
                .flatMap(location -> files(name, location, options))
                .toList();
        if (files.isEmpty()) {
            throw ErrorCode.SOURCE_UNREACHABLE.error("table " + name() + "." + name + " has no files at " + origin);
        }
        checkOneFormat(name, files);
        if (files.get(0).format() == Format.PARQUET) {

            return footers.compute(
                    name,
                    (key, known) -> known != null && known.files().equals(files)
                            ? known
                            : ParquetTable.load(name(), name, origin, files, options));
        }
        TableConfig reading = files.get(0).format() == Format.XLSX
                ? options.forSheet(locations.get(0).sheet())
                : options;
        List<TablePart> parts = files.parallelStream()
                .map(file -> surveys.of(file, reading.file(), scope))
                .toList();
        return RecordTable.of(name(), name, origin, parts, reading);
    }

    @Override
    public Path folder(String table) {
        config.requireWritable();
        Location location = Location.of(config.baseDirectory(), config.location());
        if (!location.isFolder()) {
            throw ErrorCode.READ_ONLY.error("source " + name() + " is not a folder");
        }
        if (!table.matches("[\\p{L}\\p{N}][\\p{L}\\p{N}_-]{0,99}")) {
            throw ErrorCode.INVALID_ARGUMENT.error("a table of files is named with letters, digits, _ and -");
        }
        return location.root().resolve(table);
    }

    @Override
    public void requireClientWrites() {
        config.requireClientWrites();
    }

    @Override
    public SourceDescription describe() {
        listing();
        return description();
    }

    @Override
    public void close() {
        footers.clear();
    }

    private Map<String, List<Location>> listing() {
        Location location = Location.of(config.baseDirectory(), config.location());
        if (!Files.exists(location.root())) {
            throw RecordReader.unreadable(location.label(), new NoSuchFileException(location.label()));
        }
        Map<String, List<Location>> tables = new TreeMap<>();
        if (location.isFolder()) {
            listFolder(location, tables);
        } else if (location.glob().isEmpty()
                && isWorkbook(location.root())
                && config.defaults().file().sheet().isEmpty()
                && !sheets.alone(location.root()).isEmpty()) {
            sheets.alone(location.root())
                    .forEach((table, sheet) -> tables.put(table, List.of(location.at(Optional.of(sheet)))));
        } else {
            tables.put(soleTable(location), List.of(location));
        }
        Path base = location.isFolder() ? location.root() : config.baseDirectory();
        config.tables()
                .forEach((name, table) ->
                        table.location().ifPresent(path -> tables.put(name, List.of(Location.of(base, path)))));
        return tables;
    }

    /** The one name that {@code tables} gives, else a file's stem or a glob's source. */
    private String soleTable(Location location) {
        List<String> named = Each.filter(
                config.tables().keySet(),
                name -> config.table(ScanTable.SCHEMA, name).location().isEmpty());
        if (named.size() == 1) {
            return named.get(0);
        }
        return location.glob().isEmpty() ? FileName.of(location.root()).stem() : name();
    }

    private void listFolder(Location folder, Map<String, List<Location>> tables) {
        Map<String, List<Path>> byStem = new TreeMap<>();
        Map<Boolean, List<Path>> byBook =
                folder.entries().stream().collect(Collectors.partitioningBy(FileSource::isWorkbook));
        for (Path entry : byBook.getOrDefault(false, List.of())) {
            boolean isFolder = Files.isDirectory(entry);
            FileName name = FileName.of(entry);
            String stem = isFolder && name.format().isEmpty() ? String.valueOf(entry.getFileName()) : name.stem();
            TableConfig options = config.table(ScanTable.SCHEMA, stem);
            if (isFolder ? holdsData(folder.child(entry), options) : isData(entry, options)) {
                byStem.computeIfAbsent(stem, key -> new ArrayList<>()).add(entry);
            }
        }
        byStem.forEach((stem, entries) -> {
            // A log's rotated files are one table. Other files of one stem are often copies of each other.
            if (entries.size() == 1
                    || entries.stream().allMatch(entry -> FileName.of(entry).isLog())) {
                tables.put(stem, Each.map(entries, folder::child));
                return;
            }
            entries.forEach(entry -> tables.putIfAbsent(
                    String.valueOf(entry.getFileName()).replace('.', '_'), List.of(folder.child(entry))));
        });
        // Last, since a CSV file is often saved from a workbook of its name, and is the one that queries name.
        for (Path book : byBook.getOrDefault(true, List.of())) {
            String stem = FileName.of(book).stem();
            sheets.inFolder(book, byStem.containsKey(stem) ? stem + "_xlsx" : stem)
                    .forEach((table, sheet) ->
                            tables.putIfAbsent(table, List.of(folder.child(book).at(sheet))));
        }
    }

    private static boolean isWorkbook(Path file) {
        return FileName.of(file).format().equals(Optional.of(Format.XLSX)) && Files.isRegularFile(file);
    }

    /** In a folder, a file that may hold rows and cannot be read is an error. */
    private Stream<StoredFile> files(String table, Location location, TableConfig options) {
        List<Path> paths = Each.filter(
                location.files(file -> isData(file, options) || !FileName.isAside(file)),
                file -> file.equals(location.root()) || !isExcluded(file, location));
        for (Path file : paths) {
            if (location.isFolder() && !isData(file, options)) {
                throw ErrorCode.CONFIG.error("table " + name() + "." + table + " cannot read " + location.labelOf(file)
                        + "; convert it, or leave it out with exclude: [\"" + file.getFileName() + "\"]");
            }
        }
        Map<Path, List<KeyFolders.Value>> folders = KeyFolders.of(location.root(), paths);
        return paths.stream()
                .map(file -> stored(file, location.labelOf(file), Objects.requireNonNull(folders.get(file)), options));
    }

    private boolean isExcluded(Path file, Location table) {
        Path source = Location.of(config.baseDirectory(), config.location()).root();
        return Stream.of(file.getFileName(), table.root().relativize(file), source.relativize(file))
                .anyMatch(path -> config.excludesFile(
                        String.valueOf(path), FileName.of(file).format().isPresent()));
    }

    private static boolean holdsData(Location folder, TableConfig options) {
        try {
            return !folder.files(file -> isData(file, options)).isEmpty();
        } catch (MullionException unreadable) {
            // It is listed, so that it fails its own queries and no others.
            return true;
        }
    }

    private static boolean isData(Path file, TableConfig options) {
        return options.file().format().isPresent() || FileName.of(file).format().isPresent();
    }

    private static StoredFile stored(Path file, String label, List<KeyFolders.Value> folders, TableConfig options) {
        Format format = (isWorkbook(file)
                        ? Optional.of(Format.XLSX)
                        : options.file().format())
                .or(() -> FileName.of(file).format())
                .or(() -> label.matches("(?is).*\\.txt(\\.gz)?") ? Optional.of(Format.CSV) : Optional.empty())
                .orElseThrow(
                        () -> ErrorCode.CONFIG.error(
                                "the name of " + label
                                        + " does not tell its format; set format to json, jsonl, csv, tsv, xlsx, parquet, common or combined"));
        return StoredFile.at(file, label, format, folders);
    }

    private void checkOneFormat(String table, List<StoredFile> files) {
        StoredFile first = files.get(0);
        for (StoredFile file : files) {
            if (family(file.format()) != family(first.format())) {
                throw ErrorCode.CONFIG.error(
                        "table " + name() + "." + table + " has files of two formats, " + first.label() + " and "
                                + file.label() + "; give it a path with a glob that picks one, or exclude the other");
            }
        }
    }

    private static Format family(Format format) {
        return switch (format) {
            case JSON, JSONL -> Format.JSON;
            case CSV, TSV -> Format.CSV;
            case COMMON, COMBINED -> Format.COMMON;
            case PARQUET, XLSX -> format;
        };
    }
}
