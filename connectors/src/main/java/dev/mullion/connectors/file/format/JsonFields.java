package dev.mullion.connectors.file.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.mullion.connectors.file.format.Cell.Token;
import java.io.IOException;
import java.io.StringWriter;
import java.util.regex.Pattern;

/** Reads one JSON object into a row. Numbers stay as they are written, inside nested values too. */
final class JsonFields {
    /** Python writes NaN and Infinity bare. The parser's depth leaves room for the way to the records. */
    static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(RecordReader.MAX_RECORD_BYTES)
                    .maxNestingDepth(2 * RecordReader.MAX_DEPTH)
                    .build())
            .build();

    /** The numbers that DuckDB, which holds a fraction as a double, writes back unchanged. */
    private static final Pattern PORTABLE_NUMBER =
            Pattern.compile("0|-?[1-9]\\d{0,17}|(?=.{3,16}$)-?(?:[1-9]\\d*\\.(?:0|\\d*[1-9])|0\\.(?!0000)\\d*[1-9])");

    private static final Pattern PARSER_JARGON = Pattern.compile(
            "(?s)(?: \\((?:not recognized|start marker|for \\w+ starting|for root)|: enable `|, from `|\\n).*");

    private final JsonParser parser;
    private final Row row;
    private long size;
    private boolean portable;

    private JsonFields(JsonParser parser, Row row) {
        this.parser = parser;
        this.row = row;
    }

    /** Reads from the object's opening brace through its closing one, and says about how long it was. */
    static long read(JsonParser parser, Row row) throws IOException {
        JsonFields fields = new JsonFields(parser, row);
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            fields.field(name);
        }
        return fields.size;
    }

    /** The parser's complaint in a user's words. */
    static MalformedInput explain(JsonProcessingException failure, long line, boolean skippable) {
        String message = PARSER_JARGON.matcher(failure.getOriginalMessage()).replaceFirst("");
        if (failure instanceof StreamConstraintsException) {
            return message.contains("String value")
                    ? MalformedInput.tooLong(line)
                    : message.contains("nesting") ? tooDeep(line) : MalformedInput.pastLimit(line, message + ")");
        }
        String problem = failure instanceof JsonEOFException || message.contains("end-of-input")
                ? "the JSON is cut off"
                : "not valid JSON: " + message;
        return skippable ? MalformedInput.record(line, problem) : MalformedInput.input(line, problem);
    }

    private void field(String name) throws IOException {
        portable = true;
        counted(name);
        JsonToken first = parser.nextToken();
        Token token = first.isStructStart()
                ? Token.NESTED
                : first.isNumeric()
                        ? Token.NUMBER
                        : first.isBoolean() ? Token.BOOLEAN : first == JsonToken.VALUE_NULL ? Token.NULL : Token.STRING;
        String text = token == Token.NESTED ? nested() : counted(parser.getText());
        Cell cell = row.add();
        cell.set(name, token, text);
        if (token == Token.NESTED && MongoWrappers.areIn(text)) {
            MongoWrappers.unwrap(name, text, cell);
        }
        if (!portable) {
            cell.markUnportable();
        }
    }

    private String nested() throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator copy = JSON.createGenerator(text)) {
            int depth = 1;
            for (JsonToken token = parser.currentToken(); ; token = parser.nextToken()) {
                depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
                if (depth > RecordReader.MAX_DEPTH) {
                    throw tooDeep(row.line());
                }
                copy(token, counted(parser.getText()), copy);
                if (depth == 1) {
                    break;
                }
            }
        }
        return text.toString();
    }

    private void copy(JsonToken token, String text, JsonGenerator copy) throws IOException {
        if (!token.isNumeric()) {
            copy.copyCurrentEvent(parser);
            return;
        }
        portable &= PORTABLE_NUMBER.matcher(text).matches();
        if (Character.isDigit(text.charAt(text.length() - 1))) {
            copy.writeNumber(text);
        } else {
            copy.writeString(text);
        }
    }

    private String counted(String text) {
        size += text.length() + 1;
        if (size > RecordReader.MAX_RECORD_BYTES) {
            throw MalformedInput.tooLong(row.line());
        }
        for (int at = 0; at < text.length(); at++) {
            char each = text.charAt(at);
            if (Character.isSurrogate(each)) {
                portable &= Character.isSupplementaryCodePoint(text.codePointAt(at++));
            } else if (each < ' ') {
                portable &= each == '\n' || each == '\r' || each == '\t';
            }
        }
        return text;
    }

    private static MalformedInput tooDeep(long line) {
        return MalformedInput.pastLimit(line, "a record is nested more than " + RecordReader.MAX_DEPTH + " deep");
    }
}
