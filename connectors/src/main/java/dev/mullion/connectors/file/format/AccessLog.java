package dev.mullion.connectors.file.format;

import dev.mullion.connectors.file.format.Cell.Token;
import dev.mullion.plan.Column;
import dev.mullion.plan.type.Types;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A web server's log in the Common or the Combined Log Format. Fields after the agent are ignored. */
public final class AccessLog implements RecordParser {
    public static final List<Column> COLUMNS = List.of(
            new Column("host", Types.TEXT, true),
            new Column("user", Types.TEXT, true),
            new Column("at", Types.INSTANT, true),
            new Column("method", Types.TEXT, true),
            new Column("path", Types.TEXT, true),
            new Column("status", Types.INTEGER, true),
            new Column("bytes", Types.BIGINT, true),
            new Column("referer", Types.TEXT, true),
            new Column("agent", Types.TEXT, true));

    private static final String QUOTED = "\"((?:[^\"\\\\]++|\\\\.)*+)\"";
    private static final Pattern LINE = Pattern.compile(
            "\\s*+(?<host>\\S++)\\s++\\S++\\s++(?<user>[^\\[]*[^\\[\\s])\\s++"
                    + "\\[(?<day>\\d\\d?)/(?<month>\\w{3})/(?<year>\\d{4}):(?<clock>\\d\\d:\\d\\d:\\d\\d(?:\\.\\d++)?) (?<offset>[+-]\\d{4})]\\s++"
                    + QUOTED + "\\s++(\\d{3}|-)\\s++(\\d{1,18}|-)(?:\\s++" + QUOTED + "\\s++" + QUOTED
                    + "(?:\\s.*)?|\\s++[^\"].*|\\s*)",
            Pattern.DOTALL);
    private static final int REQUEST = 8;
    private static final int STATUS = 9;
    private static final int BYTES = 10;
    private static final int REFERER = 11;
    private static final int AGENT = 12;
    private static final Pattern ESCAPE = Pattern.compile("\\\\([\"\\\\])|((?:\\\\x\\p{XDigit}{2})++)");
    private static final List<String> MONTHS =
            List.of("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec");

    private final Lines lines;
    private final boolean combined;
    private final Matcher parts = LINE.matcher("");

    AccessLog(Lines lines, boolean combined, ReadFindings findings) {
        this.lines = lines;
        this.combined = combined;
        findings.setLayout(new ReadFindings.Layout.Log());
    }

    @Override
    public boolean read(Row row) throws IOException {
        while (lines.next()) {
            if (!lines.isBlank()) {
                row.begin(lines.number());
                parse(row);
                return true;
            }
        }
        return false;
    }

    @Override
    public long line() {
        return lines.number();
    }

    private void parse(Row row) {
        if (!parts.reset(lines.text()).matches()) {
            throw MalformedInput.record(
                    row.line(),
                    "not a whole line of an access log, which starts host - user [time] \"request\" status bytes");
        }
        if (combined && parts.group(AGENT) == null) {
            throw MalformedInput.record(row.line(), "the referer and agent of format: combined are missing");
        }
        add(row, parts.group("host"));
        add(row, parts.group("user").equals("\"\"") ? null : parts.group("user"));
        add(row, time(row.line()));
        // What a client sent that is no request, such as a TLS greeting, has no method and is kept as the path.
        String request = parts.group(REQUEST);
        int space = request.indexOf(' ');
        boolean wellFormed = space > 0 && request.chars().limit(space).allMatch(each -> each >= 'A' && each <= 'Z');
        int protocol = request.lastIndexOf(" HTTP/");
        add(row, wellFormed ? request.substring(0, space) : null);
        add(row, wellFormed ? request.substring(space + 1, protocol > space ? protocol : request.length()) : request);
        add(row, parts.group(STATUS));
        add(row, parts.group(BYTES));
        add(row, parts.group(REFERER));
        add(row, parts.group(AGENT));
    }

    private String time(long line) {
        try {
            LocalDate date = LocalDate.of(
                    Integer.parseInt(parts.group("year")),
                    MONTHS.indexOf(parts.group("month").toLowerCase(Locale.ROOT)) + 1,
                    Integer.parseInt(parts.group("day")));
            return date + "T" + parts.group("clock") + parts.group("offset");
        } catch (DateTimeException noSuchDay) {
            throw MalformedInput.record(line, "there is no such date");
        }
    }

    private static void add(Row row, @Nullable String value) {
        String name = COLUMNS.get(row.size()).name();
        if (value == null || value.equals("-")) {
            row.add().set(name, Token.NULL, "");
        } else {
            row.add().set(name, Token.STRING, value.indexOf('\\') < 0 ? value : unescaped(value));
        }
    }

    /** Undoes the server's escapes, but for bytes that are not printable UTF-8. */
    private static String unescaped(String value) {
        return ESCAPE.matcher(value).replaceAll(escape -> {
            if (escape.group(1) != null) {
                return Matcher.quoteReplacement(escape.group(1));
            }
            String text =
                    new String(HexFormat.of().parseHex(escape.group().replace("\\x", "")), StandardCharsets.UTF_8);
            boolean printable = text.chars().noneMatch(each -> Character.isISOControl(each) || each == 0xfffd);
            return Matcher.quoteReplacement(printable ? text : escape.group());
        });
    }
}
