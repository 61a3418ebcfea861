package dev.mullion.connectors.file;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.common.collect.Maps;
import dev.mullion.connectors.file.format.Workbooks;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Names the tables of workbooks, and remembers each one's sheets for as long as it stays the same. Thread-safe. */
final class SheetTables {
    private record Version(Path file, long size, long modified) {}

    private final LoadingCache<Version, List<String>> sheets = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(10_000)
            .build(version -> Workbooks.sheets(version.file()));

    /** The sheets of a workbook that is a source by itself, each under its own name. */
    Map<String, String> alone(Path file) {
        return Maps.toMap(sheets(file), sheet -> sheet);
    }

    /** Those of one in a folder: {@code stem_sheet}, unless it has only one. */
    Map<String, Optional<String>> inFolder(Path file, String stem) {
        List<String> all = sheets(file);
        return all.size() < 2
                ? Map.of(stem, Optional.empty())
                : Maps.transformValues(Maps.uniqueIndex(all, sheet -> stem + "_" + sheet), Optional::of);
    }

    private List<String> sheets(Path file) {
        return sheets
                .get(new Version(file, file.toFile().length(), file.toFile().lastModified()))
                .stream()
                .distinct()
                .toList();
    }
}
