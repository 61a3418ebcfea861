package dev.mullion.engine.language.function;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.value.TextValues;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names of time zones as PostgreSQL reads them: an abbreviation is a fixed offset, and a written offset counts westward. */
public final class PostgreSqlZones {
    private static final Pattern POSIX = Pattern.compile("(?i)(?:UTC|GMT)?([+-]?)(\\d\\d?)(?::(\\d\\d))?");
    private static final Map<String, String> ABBREVIATIONS = Splitter.on(' ')
            .withKeyValueSeparator('=')
            .split(
                    "UTC=Z UT=Z GMT=Z Z=Z ZULU=Z WET=Z BST=+01 CET=+01 MET=+01 CEST=+02 MEST=+02 EET=+02 EEST=+03 MSK=+03 IST=+02 IDT=+03"
                            + " SAST=+02 WAT=+01 EAT=+03 PKT=+05 ICT=+07 HKT=+08 SGT=+08 PHT=+08 AWST=+08 JST=+09 KST=+09 ACST=+09:30 ACDT=+10:30 AEST=+10 AEDT=+11"
                            + " NZST=+12 NZDT=+13 HST=-10 AKST=-09 AKDT=-08 PST=-08 PDT=-07 MST=-07 MDT=-06 CST=-06 CDT=-05 EST=-05 EDT=-04 AST=-04 ADT=-03"
                            + " NST=-03:30 NDT=-02:30 BRT=-03 BRST=-02");

    private PostgreSqlZones() {}

    /** The zone that SET TimeZone means, as Java names it. There a bare number counts hours eastward, and a region comes first. */
    public static String ofSession(String name) {
        if (name.matches("[+-]?\\d\\d?(\\.\\d{1,2})?") && Math.abs(Double.parseDouble(name)) <= 18) {
            return ZoneOffset.ofTotalSeconds((int) Math.round(Double.parseDouble(name) * 3600))
                    .getId();
        }
        String bare = name.replaceFirst("^<[\\w+-]+>", "");
        return POSIX.matcher(bare).matches() || bare.matches("(?i)(?:UTC?|GMT)?[+-].*|[EMH]ST")
                ? named(bare).id().getId()
                : name;
    }

    /** The name by which PostgreSQL would report the zone. */
    public static String reported(ZoneId zone) {
        if (!(zone.normalized() instanceof ZoneOffset offset) || !zone.getId().matches("Z|(?:UTC?|GMT)?[+-].*")) {
            return zone.getId();
        }
        String east = offset.getId().replaceFirst(":00$", "");
        return offset.equals(ZoneOffset.UTC)
                ? "UTC"
                : "<" + east.replace(":", "") + ">" + (east.startsWith("+") ? "-" : "+") + east.substring(1);
    }

    static ZoneConversions named(String name) {
        Matcher posix = POSIX.matcher(name);
        if (posix.matches()) {
            return ZoneConversions.named(
                    (posix.group(1).equals("-") ? "+" : "-") + Strings.padStart(posix.group(2), 2, '0') + ":"
                            + Objects.requireNonNullElse(posix.group(3), "00"));
        }
        if (name.matches("(?i)(?:UTC?|GMT)?[+-].*")) {
            throw ErrorCode.INVALID_ARGUMENT.error("write the time zone " + TextValues.shown(name)
                    + " as hours and minutes with a colon, or as a region");
        }
        return ZoneConversions.named(ABBREVIATIONS.getOrDefault(name.toUpperCase(Locale.ROOT), name));
    }
}
