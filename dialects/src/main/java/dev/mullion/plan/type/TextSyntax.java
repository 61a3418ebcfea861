package dev.mullion.plan.type;

/**
 * The text that a CAST reads as each type, as regular expressions that Java and RE2 understand alike. Each must match
 * the whole text.
 */
public final class TextSyntax {
    private static final String SPACE = "[ \\t\\r\\n]*";
    private static final String DIGITS = "(?:\\d+(?:\\.\\d*)?|\\.\\d+)(?:e[+-]?\\d{1,3})?";
    private static final String CLOCK = "([01]?\\d|2[0-3]):([0-5]\\d)(?::([0-5]\\d)(?:\\.(\\d+))?)?";
    private static final String OFFSET = "Z|UTC|[+-](?:0\\d|1[0-7])(?::?[0-5]\\d)?";

    public static final String TRUE = padded("true|t|yes|y|on|1");
    public static final String FALSE = padded("false|f|no|n|off|0");
    public static final String EXACT_NUMBER = padded("[+-]?" + DIGITS);
    public static final String FLOATING_NUMBER = padded("[+-]?(?:" + DIGITS + "|inf|infinity)|nan");

    /** Its groups are the hour, minute, second and fraction. */
    public static final String TIME = padded(CLOCK);

    /**
     * A date, a timestamp or an instant. Its groups are all that comes before the offset; the year, month and day;
     * those of {@link #TIME}; and the offset.
     */
    public static final String MOMENT =
            padded("(-?infinity|(\\d{4})-(\\d\\d?)-(\\d\\d?)(?:[T ]" + CLOCK + ")?)" + "(?: ?(" + OFFSET + "))?");

    public static final int MOMENT_OFFSET_GROUP = 9;

    private TextSyntax() {}

    private static String padded(String pattern) {
        return "(?i)" + SPACE + "(?:" + pattern + ")" + SPACE;
    }
}
