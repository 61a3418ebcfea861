package dev.mullion.connectors.file.value;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.mullion.connectors.document.ObservedType;
import dev.mullion.connectors.document.TypeCensus;
import dev.mullion.connectors.file.format.Cell;
import dev.mullion.engine.value.Decimals;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Counts what an object or an array holds. Inside one, only ISO 8601 is a time, since the executor reads those. */
final class NestedCensus {
    private static final JsonFactory JSON = new JsonFactory();

    private final Scanners scanners;

    NestedCensus(Scanners scanners) {
        this.scanners = scanners;
    }

    void count(Cell nested, TypeCensus place) {
        try (JsonParser parser = JSON.createParser(nested.bytes(), nested.start(), nested.end() - nested.start())) {
            parser.nextToken();
            count(parser, place);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private void count(JsonParser parser, TypeCensus place) throws IOException {
        JsonToken token = parser.currentToken();
        if (token == JsonToken.START_OBJECT) {
            place.add(ObservedType.OBJECT);
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                parser.nextToken();
                count(parser, place.field(name));
            }
        } else if (token == JsonToken.START_ARRAY) {
            place.add(ObservedType.ARRAY);
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                count(parser, place.element());
            }
        } else if (token.isNumeric()) {
            countNumber(Cell.of(Cell.Token.NUMBER, parser.getText()), place);
        } else if (token.isBoolean()) {
            place.add(ObservedType.BOOLEAN);
        } else if (token == JsonToken.VALUE_STRING) {
            place.add(
                    place.count(ObservedType.TEXT) > 0
                            ? ObservedType.TEXT
                            : observe(Cell.of(Cell.Token.STRING, parser.getText())));
        }
    }

    private void countNumber(Cell cell, TypeCensus place) {
        NumberScanner number = scanners.point();
        if (!number.scan(cell) || number.floating) {
            place.add(ObservedType.DOUBLE);
        } else if (number.isLong(cell)) {
            place.addInteger(number.wholeDigits, 1);
        } else {
            place.addDecimal(number.wholeDigits, number.scale, 1);
        }
        if (!number.floating && number.wholeDigits + number.scale > TypeCensus.DOUBLE_DIGITS) {
            Decimals.parse(cell.text()).ifPresent(place::note);
        }
    }

    private ObservedType observe(Cell text) {
        TimeScanner time = scanners.time();
        if (!time.scan(text) || !time.plain) {
            return ObservedType.TEXT;
        }
        return time.zoned
                ? ObservedType.INSTANT_TEXT
                : time.hasClock ? ObservedType.TIMESTAMP_TEXT : ObservedType.DATE_TEXT;
    }
}
