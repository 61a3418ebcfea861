package dev.mullion.connectors.file.format;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** JSON values one after another. In each, a path of fields leads to an array of records, or to one record. */
final class JsonDocument implements RecordParser {
    private final JsonParser parser;
    private final String path;
    private final ReadFindings findings;
    private boolean inArray;
    private long documents;

    JsonDocument(InputStream text, String path, ReadFindings findings) throws IOException {
        this.parser = JsonFields.JSON.createParser(new InputStreamReader(text, StandardCharsets.UTF_8.newDecoder()));
        this.path = path;
        this.findings = findings;
        findings.setLayout(new ReadFindings.Layout.Json(false));
    }

    @Override
    public boolean read(Row row) throws IOException {
        try {
            if (!toNextRecord()) {
                return false;
            }
            row.begin(parser.currentTokenLocation().getLineNr());
            if (parser.currentToken() != JsonToken.START_OBJECT) {
                parser.skipChildren();
                throw MalformedInput.record(row.line(), "a record must be a JSON object");
            }
            if (JsonFields.read(parser, row) > ReadFindings.PORTABLE_RECORD_BYTES) {
                findings.obstruct("has a very long record");
            }
            return true;
        } catch (JsonProcessingException failure) {
            throw JsonFields.explain(failure, line(), false);
        }
    }

    @Override
    public long line() {
        return parser.currentLocation().getLineNr();
    }

    private boolean toNextRecord() throws IOException {
        while (!inArray || parser.nextToken() == JsonToken.END_ARRAY) {
            inArray = false;
            if (!toNextDocument()) {
                return false;
            }
            followPath();
            inArray = parser.currentToken() == JsonToken.START_ARRAY;
            if (!inArray || documents > 1 || !path.isEmpty()) {
                findings.obstruct("is not one array of records");
            }
            // Services write null for a list with nothing in it.
            if (!inArray && (path.isEmpty() || parser.currentToken() != JsonToken.VALUE_NULL)) {
                break;
            }
        }
        return true;
    }

    private boolean toNextDocument() throws IOException {
        for (JsonStreamContext open = parser.getParsingContext(); !open.inRoot(); open = parser.getParsingContext()) {
            parser.nextToken();
        }
        if (parser.nextToken() != null) {
            documents++;
            return true;
        }
        if (documents == 0) {
            findings.obstruct("is empty");
            findings.warn("is empty");
        }
        return false;
    }

    /** A field's own name may hold dots. */
    private void followPath() throws IOException {
        for (String rest = path; !rest.isEmpty(); ) {
            List<String> others = new ArrayList<>();
            String name = parser.currentToken() == JsonToken.START_OBJECT ? parser.nextFieldName() : null;
            while (name != null
                    && !(parser.nextToken() == JsonToken.START_OBJECT && rest.startsWith(name + "."))
                    && !name.equals(rest)) {
                if (others.size() < 10) {
                    others.add(name);
                }
                parser.skipChildren();
                name = parser.nextFieldName();
            }
            if (name == null) {
                String there = others.isEmpty() ? "" : "; the fields there are " + String.join(", ", others);
                throw MalformedInput.input(line(), "records: " + path + " finds no field " + rest + there);
            }
            rest = rest.substring(Math.min(rest.length(), name.length() + 1));
        }
    }
}
