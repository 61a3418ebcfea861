package dev.mullion.engine.language.function;

import dev.mullion.engine.value.Moments;
import dev.mullion.engine.value.TextValues;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.calcite.rex.RexNode;

/** Times as text and back. PostgreSQL's and MySQL's patterns are translated to strftime's, which a plan holds. */
final class TimeFormats {
    private static final Map<String, String> STRFTIME = codes(
            "%Y=%Y %y=%y %m=%m %-m=%-m %d=%d %-d=%-d %H=%H %-H=%-H %I=%I %-I=%-I %M=%M %S=%S %f=%f %g=%g %p=%p %j=%j"
                    + " %a=%a %A=%A %b=%b %B=%B %u=%u %w=%w %V=%V %G=%G %F=%Y-%m-%d %T=%H:%M:%S %%=%%");

    private static final Map<String, String> MYSQL = codes(
            "%Y=%Y %y=%y %m=%m %c=%-m %d=%d %e=%-d %H=%H %k=%-H %h=%I %I=%I %l=%-I %i=%M %s=%S %S=%S %f=%f %p=%p %j=%j"
                    + " %a=%a %W=%A %b=%b %M=%B %w=%w %v=%V %x=%G %T=%H:%M:%S %r=%I:%M:%S_%p %%=%%");

    /** Those with no code are computed. */
    private static final Map<String, String> POSTGRESQL =
            codes("YYYY=%Y IYYY=%G YY=%y Q= MONTH=%B MON=%b MM=%m IW=%V DDD=%j DD=%d DAY=%A DY=%a ID=%u"
                    + " HH24=%H HH12=%I HH=%I MI=%M SS=%S MS=%g US=%f AM=%p PM=%p WW= W= D= TH=");

    /** Joda-Time's spelling of the codes of strftime that MySQL's patterns give. */
    private static final Map<String, String> JODA = codes(
            "%Y=yyyy %y=yy %m=MM %-m=M %d=dd %-d=d %H=HH %-H=H %I=hh %-I=h %M=mm %S=ss %f=SSSSSS %p=a %j=DDD %a=EEE %A=EEEE %b=MMM %B=MMMM %V=ww %G=xxxx %%=%");

    private static final Pattern PERCENT_TOKEN = Pattern.compile("(?s)%-?.?");
    private static final Pattern WORD_TOKEN = Pattern.compile("(?is)\"([^\"]*)\"|(FM)?("
            + String.join("|", POSTGRESQL.keySet()) + ")|((?<![A-Z])T(?=HH)|(?<=DD)T|[^A-Z])|[A-Z]+");

    /** TO_CHAR pads the names of months and days to the longest. */
    private static final int LONGEST_NAME = 9;

    /** A part of a TO_CHAR pattern: its strftime spelling, and the word it was written as, if it is not plain text. */
    private record Piece(String code, String word, boolean padded) {}

    private TimeFormats() {}

    static void addTo(FunctionDefinition.Table table) {
        table.add("STRFTIME", "(date or time, pattern) or (pattern, date or time)", arguments -> {
            int value = arguments.is(1, type -> Kind.of(type) != Kind.TEXT) ? 1 : 0;
            return format(timestamp(arguments, value), translated(arguments, 1 - value, STRFTIME));
        });
        table.add(
                "DATE_FORMAT",
                "(date or time, pattern)",
                arguments -> format(timestamp(arguments, 0), translated(arguments, 1, MYSQL)));
        table.add("TO_CHAR", "(date or time, pattern)", TimeFormats::toChar);
        table.add(
                "DAYNAME",
                "(date or timestamp)",
                arguments -> format(arguments.zone().convert(arguments.moment(0), Kind.TIMESTAMP), "%A"));
        table.add(
                "MONTHNAME",
                "(date or timestamp)",
                arguments -> format(arguments.zone().convert(arguments.moment(0), Kind.TIMESTAMP), "%B"));
        table.add("STRPTIME", "(text, pattern)", arguments -> parse(arguments, translated(arguments, 1, STRFTIME)));
        table.add(
                "STR_TO_DATE DATE_PARSE",
                "(text, pattern)",
                arguments -> parse(arguments, translated(arguments, 1, MYSQL)));
        table.add(
                "TO_DATE",
                "(text [, pattern])",
                arguments -> Nodes.cast(arguments.size() == 1 ? arguments.text(0) : parseWords(arguments), Types.DATE));
        table.add(
                "TO_TIMESTAMP",
                "(seconds) or (text, pattern)",
                arguments -> arguments.size() == 1 ? TimeFunctions.fromEpoch(arguments) : parseWords(arguments));
    }

    /** The pattern of MySQL's at that place, as Joda-Time reads it. */
    static String asJoda(Arguments arguments, int place) {
        return Pattern.compile("(?s)%-?.|[^%]+")
                .matcher(translated(arguments, place, MYSQL))
                .replaceAll(token -> Matcher.quoteReplacement(
                        token.group().startsWith("%")
                                ? code(token.group(), JODA, arguments)
                                : "'" + token.group().replace("'", "''") + "'"));
    }

    private static Map<String, String> codes(String pairs) {
        Map<String, String> codes = new LinkedHashMap<>();
        for (String pair : pairs.split(" ", -1)) {
            codes.put(
                    pair.substring(0, pair.indexOf('=')),
                    pair.substring(pair.indexOf('=') + 1).replace('_', ' '));
        }
        return Collections.unmodifiableMap(codes);
    }

    private static RexNode timestamp(Arguments arguments, int place) {
        RexNode value = arguments.temporal(place);
        if (Nodes.kind(value) != Kind.TIME) {
            return arguments.zone().convert(value, Kind.TIMESTAMP);
        }
        RexNode micros =
                Nodes.call(Scalar.MICROS_BETWEEN, Types.BIGINT, value, Constant.of(LocalTime.MIDNIGHT, Types.TIME));
        return Nodes.like(Scalar.ADD_MICROS, Constant.of(Moments.EPOCH, Types.TIMESTAMP), micros);
    }

    private static RexNode format(RexNode timestamp, String pattern) {
        return Nodes.call(Scalar.FORMAT_TIME, Types.TEXT, timestamp, Constant.of(pattern));
    }

    private static RexNode parse(Arguments arguments, String pattern) {
        return Nodes.call(Scalar.PARSE_TIME, Types.TIMESTAMP, arguments.text(0), Constant.of(pattern));
    }

    private static String pattern(Arguments arguments, int place) {
        String pattern = arguments.setting(place, "pattern", "-");
        if (pattern.isEmpty()) {
            throw arguments.invalid("needs a pattern that is not empty");
        }
        return pattern;
    }

    private static String translated(Arguments arguments, int place, Map<String, String> codes) {
        return PERCENT_TOKEN
                .matcher(pattern(arguments, place))
                .replaceAll(token -> code(token.group(), codes, arguments));
    }

    private static String code(String token, Map<String, String> codes, Arguments arguments) {
        String code = codes.get(token);
        if (code == null) {
            throw arguments.invalid("does not know " + TextValues.shown(token) + " in a pattern; it knows "
                    + String.join(" ", codes.keySet())
                    + (codes.containsKey("YYYY") ? ", and other letters go in double quotes" : ""));
        }
        return code;
    }

    private static List<Piece> pieces(Arguments arguments) {
        List<Piece> pieces = new ArrayList<>();
        Matcher token = WORD_TOKEN.matcher(pattern(arguments, 1));
        while (token.find()) {
            String plain = token.group(1) != null ? token.group(1) : token.group(4);
            if (plain != null) {
                pieces.add(new Piece(plain.replace("%", "%%"), "", false));
                continue;
            }
            String word = Objects.requireNonNullElse(token.group(3), token.group());
            String code = code(word.toUpperCase(Locale.ROOT), POSTGRESQL, arguments);
            boolean padded = token.group(2) == null;
            pieces.add(
                    new Piece(!padded && code.matches("%[mdHIMSjy]") ? code.replace("%", "%-") : code, word, padded));
        }
        return pieces;
    }

    private static RexNode parseWords(Arguments arguments) {
        List<Piece> pieces = pieces(arguments);
        if (pieces.stream()
                .anyMatch(piece -> piece.code().isEmpty() && !piece.word().isEmpty())) {
            throw arguments.invalid("cannot read a quarter, a week, the number of a weekday or TH");
        }
        return parse(arguments, pieces.stream().map(Piece::code).collect(Collectors.joining()));
    }

    private static RexNode toChar(Arguments arguments) {
        RexNode timestamp = timestamp(arguments, 0);
        List<RexNode> parts = new ArrayList<>();
        StringBuilder run = new StringBuilder();
        RexNode previous = Constant.of("");
        for (Piece piece : pieces(arguments)) {
            Optional<RexNode> computed = piece.word().equalsIgnoreCase("TH")
                    ? Optional.of(ordinalSuffix(previous, piece.word()))
                    : computed(piece, timestamp);
            previous = computed.orElseGet(() -> format(timestamp, piece.code()));
            if (computed.isEmpty()) {
                run.append(piece.code());
                continue;
            }
            if (!run.isEmpty()) {
                parts.add(format(timestamp, run.toString()));
                run.setLength(0);
            }
            parts.add(computed.get());
        }
        if (!run.isEmpty()) {
            parts.add(format(timestamp, run.toString()));
        }
        if (parts.isEmpty()) {
            throw arguments.invalid("needs a pattern that is not empty");
        }
        return Nodes.concat(parts);
    }

    private static RexNode ordinalSuffix(RexNode digits, String word) {
        return Nodes.like(
                Scalar.RIGHT,
                Nodes.routine(
                        "_NUMBER_TEXT",
                        ZoneConversions.UTC,
                        List.of(Nodes.cast(digits, Types.INTEGER), Constant.of("FM9999" + word))),
                Constant.of(2));
    }

    private static Optional<RexNode> number(String word, RexNode timestamp) {
        Function<Scalar, RexNode> week =
                day -> Nodes.with(Scalar.DIVIDE, Nodes.with(Scalar.PLUS, TimeFields.of(day, timestamp), 6), 7);
        return Optional.ofNullable(
                        switch (word.toUpperCase(Locale.ROOT)) {
                            case "Q" -> TimeFields.of(Scalar.QUARTER, timestamp);
                            case "WW" -> week.apply(Scalar.DAY_OF_YEAR);
                            case "W" -> week.apply(Scalar.DAY);
                            case "D" ->
                                Nodes.with(
                                        Scalar.PLUS,
                                        Nodes.with(Scalar.MOD, TimeFields.of(Scalar.ISO_DAY_OF_WEEK, timestamp), 7),
                                        1);
                            default -> null;
                        })
                .map(number -> Nodes.cast(number, Types.TEXT));
    }

    /** A piece that strftime cannot write: a number that it lacks, or a name that is padded or takes the case of its word. */
    private static Optional<RexNode> computed(Piece piece, RexNode timestamp) {
        String word = piece.word();
        Optional<RexNode> number = number(word, timestamp);
        if (number.isPresent()) {
            return number.map(digits -> piece.padded()
                    ? Nodes.like(Scalar.LPAD, digits, Constant.of(word.length()), Constant.of("0"))
                    : digits);
        }
        if (word.isEmpty() || !piece.code().matches("%[aAbBp]")) {
            return Optional.empty();
        }
        RexNode plain = format(timestamp, piece.code());
        RexNode name = plain;
        if (Character.isLowerCase(word.charAt(0))) {
            name = Nodes.like(Scalar.LOWER, name);
        } else if (Character.isUpperCase(word.charAt(1)) && !piece.code().equals("%p")) {
            name = Nodes.like(Scalar.UPPER, name);
        }
        if (piece.padded() && piece.code().matches("%[AB]")) {
            name = Nodes.like(Scalar.RPAD, name, Constant.of(LONGEST_NAME), Constant.of(" "));
        }
        return name.equals(plain) ? Optional.empty() : Optional.of(name);
    }
}
