package dev.mullion.engine.value;

import com.google.common.collect.ImmutableMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the runs of one statement have shown of the scales that its decimals need. */
public record DecimalScales(Care care, Map<String, DigitSpan> spans) {
    public static final DecimalScales UNTRIED = new DecimalScales(Care.QUICK, Map.of());

    private static final Pattern NEED =
            Pattern.compile("site (\\w+) needs (\\d+) whole digits and (\\d+) decimals, or (\\d+) if rounded");

    /** How a decimal is computed whose scale the types do not prove. An overflow that names no site leads to the next. */
    public enum Care {
        /** At a guessed scale, by whichever database has the rows. */
        QUICK,
        /** With all digits, and then fitted to the scale of its site. */
        CAREFUL,
        /** And with no decimal to spare, so that sums have all the room there is. */
        TIGHT,
        /** And rounded as far as is allowed. */
        LOOSE
    }

    /** The words of the overflow by which a site says what one value needs. */
    static String need(String site, int whole, int decimals, int loosely) {
        return "site " + site + " needs " + whole + " whole digits and " + decimals + " decimals, or " + loosely
                + " if rounded";
    }

    /** The site that an overflow's words name. */
    public static Optional<String> siteIn(String detail) {
        return NEED.matcher(detail).results().map(need -> need.group(1)).findFirst();
    }

    public DigitSpan span(String site) {
        return spans.getOrDefault(site, new DigitSpan(0, 0, care == Care.LOOSE));
    }

    public int scale(String site, int preferred) {
        return care.compareTo(Care.TIGHT) >= 0
                ? span(site).decimals()
                : span(site).scale(preferred);
    }

    /** What to try after an overflow with these words; empty if nothing is left. */
    public Optional<DecimalScales> after(String detail) {
        Matcher need = NEED.matcher(detail);
        if (need.find()) {
            return span(need.group(1))
                    .with(
                            Integer.parseInt(need.group(2)),
                            Integer.parseInt(need.group(3)),
                            Integer.parseInt(need.group(4)))
                    .map(span -> new DecimalScales(
                            care,
                            ImmutableMap.<String, DigitSpan>builder()
                                    .putAll(spans)
                                    .put(need.group(1), span)
                                    .buildKeepingLast()));
        }
        if (care == Care.LOOSE || detail.contains(WideArithmetic.BEYOND)) {
            return Optional.empty();
        }
        Care next = care == Care.QUICK ? Care.CAREFUL : care == Care.CAREFUL ? Care.TIGHT : Care.LOOSE;
        return Optional.of(new DecimalScales(next, next == Care.LOOSE ? Map.of() : spans));
    }
}
