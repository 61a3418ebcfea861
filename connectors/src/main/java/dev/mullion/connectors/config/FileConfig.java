package dev.mullion.connectors.config;

import dev.mullion.plan.Each;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * How the text of a file or a page is read. Whatever is absent is found from the text itself.
 *
 * @param records the dotted path that leads to the records of a JSON document
 * @param skipRows how many lines stand above a CSV file's header
 * @param headerRows how many rows its header has, of which the first names the columns
 * @param trim whether spaces around an unquoted CSV value are dropped
 * @param quote the character around a quoted CSV value; empty text for none
 * @param footerRows how many rows at the end of a CSV file are no data
 * @param sheet which of a workbook's
 * @param centuryStart the first of the hundred years that two digits can mean
 */
public record FileConfig(
        Optional<Format> format,
        String records,
        boolean skipErrors,
        Optional<Charset> encoding,
        Optional<Character> delimiter,
        Optional<Boolean> header,
        Optional<Integer> skipRows,
        Optional<Integer> headerRows,
        boolean trim,
        Optional<Character> decimalMark,
        Optional<Boolean> dayFirst,
        Optional<String> quote,
        Optional<Integer> footerRows,
        Optional<Integer> centuryStart,
        Optional<String> sheet) {
    static final FileConfig DEFAULTS = new FileConfig(
            Optional.empty(),
            "",
            false,
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            true,
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty());

    /** The values of {@code format}. */
    public enum Format {
        JSON,
        JSONL,
        CSV,
        TSV,
        PARQUET,
        XLSX,
        COMMON,
        COMBINED;

        public String id() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static FileConfig read(OptionMap options, FileConfig inherited) {
        return new FileConfig(
                options.choice("format", Each.map(List.of(Format.values()), Format::id))
                        .map(id -> Format.valueOf(id.toUpperCase(Locale.ROOT)))
                        .or(inherited::format),
                options.text("records").orElse(inherited.records),
                options.choice("on_error", List.of("error", "skip"))
                        .map("skip"::equals)
                        .orElse(inherited.skipErrors),
                options.text("encoding").map(name -> charset(name, options)).or(inherited::encoding),
                options.text("delimiter").map(text -> delimiter(text, options)).or(inherited::delimiter),
                options.flag("header").or(inherited::header),
                options.number("skip_rows", 0, 1_000_000).or(inherited::skipRows),
                options.number("header_rows", 1, 100).or(inherited::headerRows),
                options.flag("trim").orElse(inherited.trim),
                options.choice("decimal_mark", List.of("point", "comma"))
                        .map(mark -> mark.equals("point") ? '.' : ',')
                        .or(inherited::decimalMark),
                options.choice("date_order", List.of("dmy", "mdy"))
                        .map("dmy"::equals)
                        .or(inherited::dayFirst),
                options.text("quote").map(text -> quote(text, options)).or(inherited::quote),
                options.number("footer_rows", 0, 1_000_000).or(inherited::footerRows),
                options.number("century_start", 1, 9900).or(inherited::centuryStart),
                options.text("sheet").or(inherited::sheet));
    }

    /** For a sheet, which is read as the CSV that we make of it, so that no option about a file's spelling holds. */
    FileConfig forSheet(Optional<String> name) {
        return new FileConfig(
                Optional.of(Format.XLSX),
                "",
                skipErrors,
                Optional.of(StandardCharsets.UTF_8),
                Optional.of(','),
                header,
                skipRows,
                headerRows,
                trim,
                Optional.of('.'),
                dayFirst,
                Optional.empty(),
                footerRows,
                centuryStart,
                name.or(this::sheet));
    }

    private static Charset charset(String name, OptionMap options) {
        try {
            return Charset.forName(name);
        } catch (IllegalArgumentException unknown) {
            throw options.error("encoding", "must name a character set, such as utf-8, windows-1250 or shift_jis");
        }
    }

    private static char delimiter(String text, OptionMap options) {
        if (text.equalsIgnoreCase("tab") || text.equals("\\t")) {
            return '\t';
        }
        if (!text.matches("[\\p{ASCII}&&[^\"\\r\\n\\x00]]")) {
            throw options.error("delimiter", "must be tab, or one ASCII character other than a quote");
        }
        return text.charAt(0);
    }

    private static String quote(String text, OptionMap options) {
        if (!text.matches("(?i)none|\\p{Punct}")) {
            throw options.error("quote", "must be none, or one ASCII sign");
        }
        return text.length() == 1 ? text : "";
    }
}
