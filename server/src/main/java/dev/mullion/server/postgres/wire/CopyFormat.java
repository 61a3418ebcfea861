package dev.mullion.server.postgres.wire;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Sets;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.session.ResultColumn;
import dev.mullion.engine.value.TextValues;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Types;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import org.apache.calcite.rel.type.RelDataType;

/** The output of one COPY TO, in one of its three formats. */
public final class CopyFormat {
    private static final Set<String> CSV_OPTIONS = Set.of("quote", "escape", "force_quote");
    private static final Set<String> OPTIONS =
            Sets.union(Set.of("format", "header", "delimiter", "null", "encoding"), CSV_OPTIONS);
    private static final byte[] BINARY_SIGNATURE = "PGCOPY\n\377\r\n\0".getBytes(StandardCharsets.ISO_8859_1);
    private static final byte[] END_OF_DATA = {'\\', '.'};
    private static final String CONTROLS = "\b\f\n\r\t\013";
    private static final String CONTROL_LETTERS = "bfnrtv";

    private final boolean binary;
    private final boolean csv;
    private final boolean header;
    private final char delimiter;
    private final char quote;
    private final char escape;
    private final byte[] nullText;
    private final List<String> forced;
    private boolean signed;

    /** The options are as a {@link ConnectionStatement.CopyOut} has them. */
    public CopyFormat(Map<String, String> options) {
        Sets.difference(options.keySet(), OPTIONS).forEach(option -> require(false, "has no option " + option));
        String format = Ascii.toLowerCase(options.getOrDefault("format", "text"));
        binary = format.equals("binary");
        csv = format.equals("csv");
        require(binary || csv || format.equals("text"), "has the formats text, csv and binary, not " + format);
        require(
                csv || Collections.disjoint(options.keySet(), CSV_OPTIONS),
                "takes QUOTE, ESCAPE and FORCE_QUOTE only for CSV");
        require(!binary || options.size() == 1, "takes no other option beside the format binary");
        require(options.getOrDefault("encoding", "utf8").matches("(?i)utf-?8"), "writes only UTF8");
        header = (Boolean) TextValues.parse(options.getOrDefault("header", "false"), Types.BOOLEAN, ZoneOffset.UTC);
        delimiter = character(options, "delimiter", csv ? ',' : '\t');
        quote = character(options, "quote", '"');
        escape = character(options, "escape", quote);
        String written = options.getOrDefault("null", csv ? "" : "\\N");
        require(
                csv ? delimiter != quote : !String.valueOf(delimiter).matches("[\\\\.a-z0-9]"),
                "cannot tell that delimiter from the data");
        require(
                CharMatcher.anyOf("\r\n" + delimiter + (csv ? quote : "")).matchesNoneOf(written),
                "cannot tell that text for NULL from the data");
        nullText = written.getBytes(StandardCharsets.UTF_8);
        forced = Splitter.on('\n').omitEmptyStrings().splitToList(options.getOrDefault("force_quote", ""));
    }

    /** Writes what comes before the rows, and gives their writer. */
    public RowWriter begin(List<ResultColumn> columns, ZoneId zone, Output out) {
        List<String> labels = Each.map(columns, ResultColumn::label);
        forced.forEach(
                name -> require(name.equals("*") || labels.contains(name), "has no column " + name + " to quote"));
        out.begin('H').put(binary ? 1 : 0).int16(columns.size());
        columns.forEach(_column -> out.int16(binary ? 1 : 0));
        out.end();
        if (binary) {
            return RowWriter.counted(this::beginData, columns, _column -> true, zone);
        }
        if (header) {
            List<RelDataType> texts = Collections.nCopies(labels.size(), Types.TEXT);
            Batch names = new Batch(texts);
            names.add(new ArrayList<>(labels));
            lines(texts, _column -> false, zone).write(names, 0, out);
        }
        return lines(
                Each.map(columns, ResultColumn::type),
                column -> forced.contains("*") || forced.contains(labels.get(column)),
                zone);
    }

    /** Writes what comes after the last row. */
    public void end(Output out) {
        if (binary) {
            beginData(out).int16(-1).end();
        }
        out.begin('c').end();
    }

    /** Drivers look for the signature in the same message as the first row. */
    private Output beginData(Output out) {
        out.begin('d');
        if (!signed) {
            out.put(BINARY_SIGNATURE).int64(0);
        }
        signed = true;
        return out;
    }

    private RowWriter lines(List<RelDataType> types, IntPredicate quoted, ZoneId zone) {
        List<CellWriter> cells = Each.map(types, type -> CellWriter.of(type, false, zone));
        return (batch, row, out) -> {
            out.begin('d');
            for (int column = 0; column < cells.size(); column++) {
                if (column > 0) {
                    out.put(delimiter);
                }
                if (batch.isNull(row, column)) {
                    out.put(nullText);
                    continue;
                }
                int start = out.size();
                cells.get(column).write(batch, row, column, out);
                if (csv) {
                    byte[] text = out.cut(start);
                    writeCsv(text, quoted.test(column) || (cells.size() == 1 && Arrays.equals(text, END_OF_DATA)), out);
                } else {
                    writeEscaped(out.cut(start), out);
                }
            }
            out.put('\n').end();
        };
    }

    private void writeCsv(byte[] text, boolean always, Output out) {
        boolean quoted = always || Arrays.equals(text, nullText);
        for (byte each : text) {
            quoted |= each == delimiter || each == quote || each == '\n' || each == '\r';
        }
        if (!quoted) {
            out.put(text);
            return;
        }
        out.put(quote);
        for (byte each : text) {
            (each == quote || each == escape ? out.put(escape) : out).put(each);
        }
        out.put(quote);
    }

    private void writeEscaped(byte[] text, Output out) {
        for (byte each : text) {
            int control = each >= 0 && each < ' ' ? CONTROLS.indexOf(each) : -1;
            (control >= 0 || each == '\\' || each == delimiter ? out.put('\\') : out)
                    .put(control >= 0 ? CONTROL_LETTERS.charAt(control) : each);
        }
    }

    private static char character(Map<String, String> options, String option, char usual) {
        String text = options.getOrDefault(option, String.valueOf(usual));
        require(
                text.matches("[\\x01-\\x7F&&[^\\r\\n]]"),
                "takes for its " + option + " one character of ASCII that ends no line");
        return text.charAt(0);
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw ErrorCode.INVALID_ARGUMENT.error("COPY " + otherwise);
        }
    }
}
