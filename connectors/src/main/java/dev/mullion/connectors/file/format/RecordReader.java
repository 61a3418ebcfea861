package dev.mullion.connectors.file.format;

import dev.mullion.connectors.config.FileConfig;
import dev.mullion.connectors.config.FileConfig.Format;
import dev.mullion.connectors.document.TypeCensus;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.plan.type.Kind;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** One pass over the records of an input. Every failure names the input and, where there is one, the line. */
public final class RecordReader implements AutoCloseable {
    public static final int MAX_RECORD_BYTES = 16 << 20;
    public static final int MAX_DEPTH = 100;
    public static final int MAX_FIELDS = TypeCensus.MAX_FIELDS;

    /** How much of the start is looked at to tell the layout. */
    private static final int HEAD_BYTES = 1 << 17;

    private final RecordInput input;
    private final FileConfig config;
    private final ReadFindings findings = new ReadFindings();
    private @Nullable InputStream stream;
    private @Nullable RecordParser parser;
    private @Nullable MalformedInput firstSkipped;
    private long skipped;

    public RecordReader(RecordInput input, FileConfig config) {
        this.input = input;
        this.config = config;
    }

    /** Fills the row with the next record; false after the last. */
    public boolean next(Row row) {
        while (true) {
            try {
                if (parser == null) {
                    parser = open();
                }
                return parser.read(row) ? addFolders(row) : finish();
            } catch (MalformedInput fault) {
                skipOrFail(fault);
            } catch (IOException failure) {
                throw explain(failure);
            }
        }
    }

    public ReadFindings findings() {
        return findings;
    }

    /** How many records {@code on_error} has left out. */
    public long skipped() {
        return skipped;
    }

    private long lines() {
        return parser == null ? 0 : parser.line();
    }

    @Override
    public void close() {
        try {
            if (stream != null) {
                stream.close();
            }
        } catch (IOException failure) {
            throw explain(failure);
        }
    }

    /** The error for an input that cannot be opened or read at all. */
    public static MullionException unreadable(String label, IOException failure) {
        String why = failure instanceof NoSuchFileException
                ? "there is no such file or folder"
                : failure instanceof AccessDeniedException ? "permission denied" : failure.getMessage();
        return ErrorCode.SOURCE_UNREACHABLE.causedBy(failure, "cannot read " + label + ": " + why);
    }

    private RecordParser open() throws IOException {
        stream = bytes();
        stream = Utf8Text.of(stream, config.encoding().or(input::charset), findings);
        byte[] head = head(stream);
        // UTF-16 passes for UTF-8, with a NUL beside each letter.
        if (IntStream.range(0, ByteSearch.lineEnd(head, 0, head.length)).anyMatch(at -> head[at] == 0)) {
            throw MalformedInput.input(
                    1, "the text holds NUL bytes; set encoding to the one it was saved in, such as utf-16le");
        }
        PushbackInputStream text = new PushbackInputStream(stream, head.length + 1);
        text.unread(head);
        Format format = input.format();
        return switch (format) {
            case JSON, JSONL ->
                config.records().isEmpty() && JsonLines.recognizes(head, format == Format.JSONL)
                        ? new JsonLines(new Lines(text, findings))
                        : new JsonDocument(text, config.records(), findings);
            case CSV, TSV, XLSX ->
                csv(new Lines(text, findings), CsvLayout.find(head, head.length >= HEAD_BYTES, format, config));
            case COMMON, COMBINED -> new AccessLog(new Lines(text, findings), format == Format.COMBINED, findings);
            case PARQUET -> throw MalformedInput.input(1, "Parquet is read only from files");
        };
    }

    private InputStream bytes() throws IOException {
        if (input.format() != Format.XLSX) {
            return input.open();
        }
        findings.obstruct("is a workbook");
        // That fails if it is no longer the file that was surveyed.
        input.open().close();
        return SheetText.open(
                input.wholeFile().orElseThrow(() -> MalformedInput.input(1, "a workbook is read only from a file")),
                config.sheet());
    }

    private RecordParser csv(Lines lines, CsvLayout layout) throws IOException {
        if (config.footerRows().orElse(0) == 0) {
            return new CsvRecords(lines, layout, config, Long.MAX_VALUE, findings);
        }
        try (InputStream bytes = bytes();
                InputStream again = Utf8Text.of(bytes, config.encoding().or(input::charset), findings)) {
            return new CsvRecords(
                    lines, layout, config, CsvRecords.count(new Lines(again, findings), layout, config), findings);
        }
    }

    /** A record's own field of a folder's name stands. */
    private boolean addFolders(Row row) {
        for (KeyFolders.Value folder : input.folders()) {
            boolean delimited = findings.layout() instanceof ReadFindings.Layout.Delimited;
            UnaryOperator<String> key =
                    delimited ? ReadFindings.Layout.Delimited::key : name -> name.toLowerCase(Locale.ROOT);
            if (IntStream.range(0, row.size())
                    .noneMatch(cell -> key.apply(row.cell(cell).name()).equals(key.apply(folder.key())))) {
                Cell cell = row.add();
                Cell.Token token = delimited
                        ? Cell.Token.UNTYPED
                        : Kind.of(folder.type()).isNumber() ? Cell.Token.NUMBER : Cell.Token.STRING;
                cell.set(
                        folder.key(),
                        folder.text().isPresent() ? token : Cell.Token.NULL,
                        folder.text().orElse(""));
                cell.markUnportable();
            }
        }
        return true;
    }

    private static byte[] head(InputStream text) throws IOException {
        ByteArrayOutputStream head = new ByteArrayOutputStream();
        byte[] part = new byte[1 << 13];
        try {
            while (head.size() < HEAD_BYTES) {
                int count = text.read(part);
                if (count < 0) {
                    break;
                }
                head.write(part, 0, count);
            }
        } catch (EOFException | ZipException | CharacterCodingException damage) {
            long line = 1
                    + head.toString(StandardCharsets.UTF_8)
                            .chars()
                            .filter(each -> each == '\n')
                            .count();
            throw MalformedInput.input(line, damage(damage));
        }
        return head.toByteArray();
    }

    private boolean finish() {
        if (firstSkipped != null) {
            findings.obstruct("has records to skip");
            findings.warn("has " + skipped + " malformed " + (skipped == 1 ? "record" : "records")
                    + " that on_error skipped; the first is on line " + firstSkipped.line + ": "
                    + firstSkipped.getMessage());
        }
        return false;
    }

    private void skipOrFail(MalformedInput fault) {
        if (fault.skippable && config.skipErrors()) {
            firstSkipped = skipped++ == 0 ? fault : firstSkipped;
            return;
        }
        String hint = fault.skippable ? "; on_error: skip leaves such records out" : "";
        throw fault.code.error(input.label() + ", line " + fault.line + ": " + fault.getMessage() + hint);
    }

    private MullionException explain(IOException failure) {
        if (failure instanceof EOFException
                || failure instanceof ZipException
                || failure instanceof CharacterCodingException) {
            return ErrorCode.MALFORMED_INPUT.error(input.label() + ", line " + (lines() + 1) + ": " + damage(failure));
        }
        return unreadable(input.label(), failure);
    }

    private static String damage(IOException failure) {
        if (failure instanceof CharacterCodingException) {
            return "the text here or soon after is cut off, or is not in the expected encoding; " + Utf8Text.MISENCODED;
        }
        return failure instanceof EOFException ? "the gzip data is cut off" : "the gzip data is damaged";
    }
}
