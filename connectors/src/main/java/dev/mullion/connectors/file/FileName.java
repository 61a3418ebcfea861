package dev.mullion.connectors.file;

import dev.mullion.connectors.config.FileConfig.Format;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a file's name says.
 *
 * @param stem the name without its extension, its {@code .gz} or a rotated log's number
 */
public record FileName(String stem, Optional<Format> format) {
    private static final Pattern LOG = Pattern.compile("(?is)(.+)[._]log(?:[-.][-\\d]+)?");
    private static final Pattern ASIDE = Pattern.compile(
            "(?is)(?:_|readme|licen[cs]e|notice|changelog|\\w+sums$).*|thumbs\\.db|desktop\\.ini|.*~|.*\\.(?:md|rst|crc|md5|sha\\d+|sig|asc|lock|done|tmp|partial|crdownload|bak|swp|png|jpe?g|gif|svg|py|sh|ipynb)");

    public static FileName of(String name) {
        String unpacked = name.replaceFirst("(?i)(?<=.)\\.gz$", "");
        Matcher log = LOG.matcher(unpacked);
        if (log.matches()) {
            return new FileName(log.group(1), Optional.of(Format.COMMON));
        }
        int dot = unpacked.lastIndexOf('.');
        if (dot <= 0) {
            return new FileName(unpacked, Optional.empty());
        }
        String extension = unpacked.substring(dot + 1).toLowerCase(Locale.ROOT);
        return new FileName(unpacked.substring(0, dot), Optional.ofNullable(format(extension)));
    }

    static FileName of(Path file) {
        return of(String.valueOf(file.getFileName()));
    }

    /** Whether it is a note, a checksum, a marker or a file that is still being written, as stand beside data. */
    static boolean isAside(Path file) {
        return ASIDE.matcher(String.valueOf(file.getFileName())).matches();
    }

    boolean isLog() {
        return format.equals(Optional.of(Format.COMMON));
    }

    private static @Nullable Format format(String extension) {
        return switch (extension) {
            case "json" -> Format.JSON;
            case "jsonl", "ndjson" -> Format.JSONL;
            case "csv" -> Format.CSV;
            case "tsv", "tab" -> Format.TSV;
            case "parquet", "pq" -> Format.PARQUET;
            case "xlsx", "xlsm" -> Format.XLSX;
            default -> null;
        };
    }
}
