package dev.mullion.connectors.file.format;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.nio.charset.StandardCharsets;

/** One JSON object a line. A line is parsed by itself, so that a bad one can be skipped. */
final class JsonLines implements RecordParser {
    private final Lines lines;
    private final FlatObject flat = new FlatObject();

    JsonLines(Lines lines) {
        this.lines = lines;
    }

    /** Whether a text that starts so has a record a line. A file that is said to have may start with a bad one. */
    static boolean recognizes(byte[] head, boolean expected) throws IOException {
        String first = new String(head, StandardCharsets.UTF_8)
                .strip()
                .lines()
                .findFirst()
                .orElse("")
                .strip();
        if (expected) {
            return !first.equals("{") && !first.startsWith("[");
        }
        try (JsonParser parser = JsonFields.JSON.createParser(first)) {
            return parser.nextToken() == JsonToken.START_OBJECT
                    && parser.skipChildren().nextToken() == null;
        } catch (JsonProcessingException incomplete) {
            return false;
        }
    }

    @Override
    public boolean read(Row row) throws IOException {
        while (lines.next()) {
            if (lines.isBlank()) {
                continue;
            }
            row.begin(lines.number());
            if (!flat.read(lines.bytes(), lines.start(), lines.end(), row)) {
                row.begin(lines.number());
                parse(row);
            }
            return true;
        }
        return false;
    }

    @Override
    public long line() {
        return lines.number();
    }

    private void parse(Row row) throws IOException {
        // As text: given bytes, the parser would guess an encoding for each line.
        try (JsonParser parser = JsonFields.JSON.createParser(lines.text().toCharArray())) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw MalformedInput.record(row.line(), "a record must be a JSON object");
            }
            JsonFields.read(parser, row);
            if (parser.nextToken() != null) {
                throw MalformedInput.record(row.line(), "more follows the record on its line");
            }
        } catch (JsonProcessingException failure) {
            throw JsonFields.explain(failure, row.line(), true);
        }
    }
}
