package dev.mullion.connectors.file.format;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.common.base.CharMatcher;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.CellType;
import org.jspecify.annotations.Nullable;

/** What a sheet's cell means. A time is a number of days there, and only its format tells it from any other number. */
final class SheetCells {
    static final int MOST_ROWS = 1 << 20;

    /** A sheet shows and computes with so many digits; the rest are what binary fractions leave. */
    private static final MathContext SHOWN = new MathContext(15, RoundingMode.HALF_UP);

    private static final long DAY_MILLIS = 86_400_000;
    private static final double LAST_DAY = 2_958_466;

    /** Quoted text, escapes, padding, colours, conditions and locales. */
    private static final Pattern NOT_A_FIELD =
            Pattern.compile("(?i)\"[^\"]*\"|[\\\\_*].|\\[(?![hms]+])[^]]*]|general|e[+-]");

    private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

    private enum Meaning {
        NUMBER,
        DATE,
        TIME,
        LENGTH
    }

    private static final LoadingCache<String, Meaning> MEANINGS =
            Caffeine.newBuilder().executor(Runnable::run).maximumSize(1_000).build(SheetCells::meaning);

    private SheetCells() {}

    /** The cell as a field of CSV; empty if it has no value. */
    static Optional<String> field(org.dhatim.fastexcel.reader.Cell cell, boolean from1904) {
        Object value = cell.getValue();
        if (cell.getType() == CellType.ERROR) {
            return Optional.ofNullable(cell.getRawValue()).map(SheetCells::quoted);
        }
        if (value == null && cell.getType() == CellType.FORMULA) {
            throw MalformedInput.input(
                    cell.getAddress().getRow() + 1L,
                    "the formula in " + cell.getAddress()
                            + " has no saved value; open the workbook and save it, so that it is computed");
        }
        if (value instanceof BigDecimal number) {
            return Optional.of(number(number, cell, from1904));
        }
        return value instanceof Boolean truth
                ? Optional.of(truth.toString())
                : Optional.ofNullable(value)
                        .map(Object::toString)
                        .filter(text -> !text.isBlank())
                        .map(SheetCells::quoted);
    }

    private static String number(BigDecimal number, org.dhatim.fastexcel.reader.Cell cell, boolean from1904) {
        double days = number.doubleValue();
        Meaning meaning = meaning(Objects.requireNonNullElse(cell.getDataFormatId(), 0), cell.getDataFormatString());
        if (meaning == Meaning.NUMBER) {
            BigDecimal shown = (number.scale() <= 0 ? number : number.round(SHOWN)).stripTrailingZeros();
            return Math.abs(shown.scale()) > Types.MAX_PRECISION ? Double.toString(days) : shown.toPlainString();
        }
        long millis = Math.round(days * DAY_MILLIS);
        if (meaning == Meaning.LENGTH || (meaning == Meaning.TIME && days >= 0 && millis < DAY_MILLIS)) {
            return (millis < 0 ? "-" : "")
                    + String.format(Locale.ROOT, "%02d", Math.abs(millis) / 3_600_000)
                    + Values.text(LocalTime.MIDNIGHT.plus(Math.abs(millis), ChronoUnit.MILLIS))
                            .substring(2);
        }
        // The 1900 system counts a 29 February 1900 that never was.
        if (days < 0 || days >= LAST_DAY || (!from1904 && (days < 1 || (days >= 60 && days < 61)))) {
            return quoted("#NUM!");
        }
        LocalDate start = from1904 ? LocalDate.of(1904, 1, 1) : LocalDate.of(1899, 12, days < 60 ? 31 : 30);
        LocalDateTime time = start.atStartOfDay().plus(millis, ChronoUnit.MILLIS);
        return millis % DAY_MILLIS == 0 ? time.toLocalDate().toString() : Values.text(time);
    }

    /** The built-in formats of East Asian dates have a number and no text. */
    private static Meaning meaning(int id, @Nullable String format) {
        if (format != null) {
            return MEANINGS.get(format);
        }
        return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58)
                ? Meaning.DATE
                : Meaning.NUMBER;
    }

    private static Meaning meaning(String format) {
        String fields = NOT_A_FIELD.matcher(format).replaceAll("").toLowerCase(Locale.ROOT);
        if (fields.contains("[")) {
            return Meaning.LENGTH;
        }
        if (CharMatcher.anyOf("yd").matchesAnyOf(fields)) {
            return Meaning.DATE;
        }
        return CharMatcher.anyOf("hs").matchesAnyOf(fields)
                ? Meaning.TIME
                : fields.contains("m") ? Meaning.DATE : Meaning.NUMBER;
    }

    private static String quoted(String text) {
        String plain = ESCAPE.matcher(text)
                .replaceAll(code -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(code.group(1), 16))));
        return '"' + plain.replace("\"", "\"\"") + '"';
    }
}
