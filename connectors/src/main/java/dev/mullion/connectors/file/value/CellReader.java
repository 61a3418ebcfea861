package dev.mullion.connectors.file.value;

import dev.mullion.connectors.config.FileConfig;
import dev.mullion.connectors.file.format.Cell;
import dev.mullion.connectors.file.format.Cell.Token;
import dev.mullion.connectors.file.format.CsvWords;
import dev.mullion.engine.value.JsonText;
import dev.mullion.engine.value.TextValues;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** Turns one column's cells into values of its type. Used by one thread. */
public final class CellReader {

    private static final Pattern CURRENCY = Pattern.compile("\\h?\\p{Sc}\\h?");

    private final ColumnReading reading;
    private final RelDataType type;
    private final Kind kind;
    private final NumberScanner json = new NumberScanner('.');
    private final NumberScanner spelled;
    private final TimeScanner time;

    public CellReader(ColumnReading reading, FileConfig config) {
        time = new TimeScanner(config);
        this.reading = reading;
        type = reading.column().type();
        kind = Kind.of(type);
        spelled = new NumberScanner(reading.decimalMark());
    }

    /** The value, or null for a cell that is absent or does not fit; {@link #isAbsent} tells which. */
    public @Nullable Object read(Cell cell) {
        Token token = cell.token();
        if (token == Token.NULL) {
            return null;
        }
        if (Types.holdsJson(type)) {
            return token == Token.UNTYPED && kind.isNested()
                    ? TextValues.tryParse(cell.text(), type, ZoneOffset.UTC).orElse(null)
                    : json(cell);
        }
        if (token != Token.UNTYPED
                && !reading.declared()
                && token != expected()
                && !(token == Token.UUID && kind.carrier() == Carrier.TEXT)) {
            return null;
        }
        return switch (kind.carrier()) {
            case TEXT ->
                kind.isRich()
                        ? TextValues.tryParse(cell.text(), type, ZoneOffset.UTC).orElse(null)
                        : cell.text();
            case INTEGER, BIGINT, DECIMAL, REAL, DOUBLE -> number(cell, token == Token.NUMBER ? json : spelled);
            case DATE, TIMESTAMP, INSTANT -> time(cell);
            case BOOLEAN, TIME, BINARY ->
                token == Token.BYTES && kind == Kind.BINARY
                        ? HexFormat.of().parseHex(cell.text())
                        : TextValues.tryParse(cell.text(), type, ZoneOffset.UTC).orElse(null);
        };
    }

    /** Whether the cell stands for no value. */
    public boolean isAbsent(Cell cell) {
        return cell.token() == Token.NULL || (cell.token() == Token.UNTYPED && CsvWords.isPlaceholder(cell));
    }

    private Token expected() {
        return kind.isNumber()
                ? Token.NUMBER
                : kind == Kind.BOOLEAN ? Token.BOOLEAN : kind == Kind.BINARY ? Token.BYTES : Token.STRING;
    }

    private @Nullable Object number(Cell cell, NumberScanner number) {
        if (!number.scan(cell)) {
            Matcher currency = CURRENCY.matcher(cell.text());
            return reading.declared() && currency.find()
                    ? number(Cell.of(Token.UNTYPED, currency.replaceAll("")), number)
                    : null;
        }
        String text = number.text(cell);
        if (kind == Kind.BIGINT && number.isLong(cell)) {
            return Long.valueOf(text);
        }
        if (kind == Kind.DECIMAL
                && !number.floating
                && number.scale <= type.getScale()
                && number.wholeDigits <= Types.wholeDigits(type)) {
            return new BigDecimal(text).setScale(type.getScale(), RoundingMode.UNNECESSARY);
        }
        Object value = TextValues.tryParse(text, type, ZoneOffset.UTC).orElse(null);
        // A CAST rounds a fraction, but a stored one is not an integer.
        boolean rounded = value != null
                && kind.isInteger()
                && new BigDecimal(text).compareTo(new BigDecimal(value.toString())) != 0;
        return rounded ? null : value;
    }

    private @Nullable Object time(Cell cell) {
        boolean dayFirst = reading.dayFirst();
        if (!time.scan(cell) || !time.allows(dayFirst)) {
            return null;
        }
        if (kind == Kind.INSTANT) {
            return time.instant(dayFirst);
        }
        LocalDateTime local = time.local(dayFirst);
        return kind == Kind.DATE ? local.toLocalDate() : local;
    }

    private static @Nullable String json(Cell cell) {
        String text = cell.text();
        return switch (cell.token()) {
            case STRING, UUID, BYTES -> JsonText.quoted(text);
            case NUMBER -> Character.isDigit(text.charAt(text.length() - 1)) ? text : JsonText.quoted(text);
            case UNTYPED -> JsonText.isValid(text) ? text : null;
            case NULL, BOOLEAN, NESTED -> text;
        };
    }
}
