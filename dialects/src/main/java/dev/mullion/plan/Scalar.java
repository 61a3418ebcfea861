package dev.mullion.plan;

import static dev.mullion.plan.type.Kind.BIGINT;
import static dev.mullion.plan.type.Kind.DATE;
import static dev.mullion.plan.type.Kind.DECIMAL;
import static dev.mullion.plan.type.Kind.DOUBLE;
import static dev.mullion.plan.type.Kind.INSTANT;
import static dev.mullion.plan.type.Kind.INTEGER;
import static dev.mullion.plan.type.Kind.TEXT;
import static dev.mullion.plan.type.Kind.TIME;
import static dev.mullion.plan.type.Kind.TIMESTAMP;

import dev.mullion.plan.type.Kind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;

/**
 * The scalar functions of a plan, each with one meaning. Binding casts operands and sets result types, so a dialect
 * never converts implicitly. The kinds listed are those of the first operand. Unless said otherwise, a NULL operand
 * gives NULL, and a result that does not fit its type is an error.
 */
public enum Scalar {
    /**
     * Arithmetic takes operands of one kind, and decimals may differ in scale. A decimal product or quotient that must be rounded to the result's scale
     * is an overflow if that leaves it fewer than {@link Digits#SIGNIFICANT} digits.
     */
    PLUS(INTEGER, BIGINT, DECIMAL, DOUBLE),
    MINUS(INTEGER, BIGINT, DECIMAL, DOUBLE),
    TIMES(INTEGER, BIGINT, DECIMAL, DOUBLE),
    /** Integers truncate toward zero. A zero divisor under a dividend that is not NULL is an error, for doubles too. */
    DIVIDE(INTEGER, BIGINT, DECIMAL, DOUBLE),
    /** Has the dividend's sign. A zero divisor is an error. */
    MOD(INTEGER, BIGINT, DECIMAL, DOUBLE),
    NEGATE(INTEGER, BIGINT, DECIMAL, DOUBLE),
    ABS(INTEGER, BIGINT, DECIMAL, DOUBLE),
    /** Gives INTEGER. */
    SIGN(INTEGER, BIGINT, DECIMAL, DOUBLE),
    /** Of a decimal, gives a decimal of scale 0. */
    FLOOR(DECIMAL, DOUBLE),
    CEIL(DECIMAL, DOUBLE),
    /** (x, constant INTEGER digits, which may be negative): half away from zero; a double as its shortest decimal. */
    ROUND(DECIMAL, DOUBLE),
    /** (x, constant INTEGER digits, which may be negative): toward zero. */
    TRUNCATE(DECIMAL, DOUBLE),
    /** (x, factor, ...): x itself, or an overflow if it has too few digits and no factor is 0. With no factor, x may be 0. Only the writer uses it. */
    SIGNIFICANT(DECIMAL),
    /** (x, constant INTEGER digits): x itself, or an overflow if rounding to so many would change it. */
    UNROUNDED(DECIMAL),
    /** (constant text of a {@link DecimalFit}, x [, y]): computed with all digits; an overflow says what the result would need. */
    FITTED(DECIMAL),
    /** For these, an operand outside the domain is an error. */
    SQRT(DOUBLE),
    EXP(DOUBLE),
    LN(DOUBLE),
    LOG10(DOUBLE),
    POWER(DOUBLE),
    SIN(DOUBLE),
    COS(DOUBLE),
    TAN(DOUBLE),
    ASIN(DOUBLE),
    ACOS(DOUBLE),
    ATAN(DOUBLE),
    ATAN2(DOUBLE),
    /** (x, constant message): x itself, or an error with that message if it is NaN or infinite. */
    FINITE(DOUBLE),
    /** No operands; a new value in [0, 1) for each row. */
    RANDOM(DOUBLE),

    /** Two or more operands. */
    CONCAT(TEXT),
    /** In code points. */
    LENGTH(TEXT),
    /** Unicode's simple mapping, one code point to one. */
    UPPER(TEXT),
    LOWER(TEXT),
    /** Each run of letters and digits in lower case, but for its first code point in upper. */
    INITCAP(TEXT),
    /** (text, from, to): each code point of from becomes the one at its first place in to, or is dropped. */
    TRANSLATE(TEXT),
    /**
     * (text, INTEGER from [, INTEGER count]): the code points at positions from to from + count - 1 that exist,
     * counted from 1. A negative count is an error.
     */
    SUBSTRING(TEXT),
    /** (text, INTEGER n): the last n code points; a negative n drops the first -n. */
    RIGHT(TEXT),
    /** (text, INTEGER n): the first n code points; a negative n drops the last -n. */
    LEFT(TEXT),
    /** (text, characters): removes any of the characters from both ends. */
    TRIM(TEXT),
    LTRIM(TEXT),
    RTRIM(TEXT),
    /** (text, old, new): an empty old leaves the text as it is. */
    REPLACE(TEXT),
    /** (text, part): the part's first position from 1, 0 when absent, 1 when empty. */
    POSITION(TEXT),
    /** (text, pattern [, constant one-character escape]). */
    LIKE(TEXT),
    /** By code point. */
    REVERSE(TEXT),
    /** (text, INTEGER times). */
    REPEAT(TEXT),
    /** (text, INTEGER length, fill): pads or cuts to the length. */
    LPAD(TEXT),
    RPAD(TEXT),
    /** (text, separator, INTEGER n from 1, or from -1 at the end): empty when there are fewer parts. */
    SPLIT_PART(TEXT),
    /** Lower-case hex of the UTF-8 bytes' digest. */
    MD5(TEXT),
    /** The first code point; 0 for empty text. */
    CODE_POINT(TEXT),
    CHARACTER(INTEGER),
    /** In upper case; an integer in two's complement, with no leading zeros. */
    HEX(Kind.BINARY, BIGINT),
    /** Gives BINARY. */
    UNHEX(TEXT),
    /** (text, RE2 pattern): whether it matches anywhere. */
    REGEXP_LIKE(TEXT),
    /** (text, RE2 pattern, replacement): replaces every match. */
    REGEXP_REPLACE(TEXT),
    /** (text, RE2 pattern, constant INTEGER group): NULL when nothing matches. */
    REGEXP_EXTRACT(TEXT),

    /** Fields give INTEGER, and NULL for an infinite value. */
    YEAR(DATE, TIMESTAMP),
    QUARTER(DATE, TIMESTAMP),
    MONTH(DATE, TIMESTAMP),
    DAY(DATE, TIMESTAMP),
    DAY_OF_YEAR(DATE, TIMESTAMP),
    ISO_YEAR(DATE, TIMESTAMP),
    ISO_WEEK(DATE, TIMESTAMP),
    /** Monday is 1, Sunday 7. */
    ISO_DAY_OF_WEEK(DATE, TIMESTAMP),
    HOUR(TIME, TIMESTAMP),
    MINUTE(TIME, TIMESTAMP),
    /** Microseconds since the minute began. */
    MICROSECONDS(TIME, TIMESTAMP),
    /** (value, constant unit): year, quarter, month, week, day, hour, minute, second or millisecond. */
    DATE_TRUNC(TIMESTAMP),
    /** (value, constant BIGINT width in microseconds, constant origin of the value's kind): the bucket's start. */
    BUCKET(TIMESTAMP, INSTANT),
    /** (value, INTEGER): a day past the month's end becomes its last. Keeps the value's kind. */
    ADD_MONTHS(DATE, TIMESTAMP),
    /** (date, INTEGER). */
    ADD_DAYS(DATE),
    /** (value, BIGINT). A time wraps at midnight. */
    ADD_MICROS(TIME, TIMESTAMP, INSTANT),
    /** (later, earlier): INTEGER. For these two, an infinite operand is an error. */
    DAYS_BETWEEN(DATE),
    /** (later, earlier): BIGINT. */
    MICROS_BETWEEN(TIME, TIMESTAMP, INSTANT),
    /** (instant, constant zone): its wall-clock time there. The zone is "UTC" or a region of the tz database. */
    TO_LOCAL(INSTANT),
    /** (timestamp, constant zone): a time that comes twice is the later; one that is skipped uses the earlier offset. */
    TO_INSTANT(TIMESTAMP),
    /** (timestamp, constant strftime pattern). */
    FORMAT_TIME(TIMESTAMP),
    /** (text, constant strftime pattern): a TIMESTAMP. */
    PARSE_TIME(TEXT),

    /** (INTEGER months, INTEGER days, BIGINT microseconds). */
    MAKE_INTERVAL(Kind.INTERVAL),
    /** Part by part. */
    INTERVAL_PLUS(Kind.INTERVAL),
    INTERVAL_NEGATED(Kind.INTERVAL),
    /** (interval, constant "months", "days" or "micros"): BIGINT. */
    INTERVAL_PART(Kind.INTERVAL),
    /** (interval, DECIMAL factor, DECIMAL divisor). What is left of a month goes to the days as 30, and of a day as 24 hours. */
    INTERVAL_SCALED(Kind.INTERVAL),
    /** (JSON text, constant path): as JSON_VALUE, but an array or an object as its JSON. */
    JSON_TEXT(TEXT),
    /** As JSON_TEXT, with an array or an object in the spelling of PostgreSQL's jsonb. */
    JSONB_TEXT(TEXT),
    /** (JSON text, constant path): the scalar there as text; NULL for a missing value, an array or an object. */
    JSON_VALUE(TEXT),
    /** (JSON text, constant path): the value there as JSON, null included; a path is like {@code $."a b".c[0][#-1]}. */
    JSON_QUERY(TEXT),
    /**
     * (JSON text, constant place [, constant key]): the value, or that member of it, as the call's type. One of another
     * JSON type, or a member of anything but an object, is a misfit at the place named, or NULL if that is empty.
     */
    JSON_FIELD(TEXT),
    /** INTEGER; NULL for anything but an array. */
    JSON_ARRAY_LENGTH(TEXT),
    /** Whether the text is JSON. */
    JSON_VALID(TEXT),
    /** Of its parts, in order; NULL is a part like any other. A map is made of an array of keys and one of values. */
    CONSTRUCT(Kind.ARRAY, Kind.ROW, Kind.MAP),
    /** (array, INTEGER index from 1) or (map, key): NULL if there is none. */
    ELEMENT(Kind.ARRAY, Kind.MAP),
    /** (array, INTEGER first, INTEGER last). */
    SLICE(Kind.ARRAY),
    /** (array, array) of one type; a NULL one counts as empty, unless both are. */
    ARRAY_CONCAT(Kind.ARRAY),
    /** (map, constant INTEGER 0 for the keys or 1 for the values): an array. */
    MAP_PARTS(Kind.MAP),
    /** (array, value, constant comparison symbol): {@code value op ANY(array)}, NULLs and all. */
    ANY_ELEMENT(Kind.ARRAY),
    /** Of two values of one type: PostgreSQL's {@code @>}, and for networks its {@code >>=}. */
    CONTAINS(Kind.ARRAY, Kind.JSON, Kind.INET),
    /** Whether two arrays of one type have an element in common. */
    OVERLAPS(Kind.ARRAY),
    /** (constant name, operand, ...): a function that only the engine has. It may take NULLs. */
    ROUTINE(TEXT);

    @SuppressWarnings("ImmutableEnumChecker") // List.of gives an immutable list
    private final List<Kind> kinds;

    Scalar(Kind... kinds) {
        this.kinds = List.of(kinds);
    }

    public List<Kind> kinds() {
        return kinds;
    }

    /** Which of {@link #kinds} a call is listed under. The JSON functions take the text of any kind that holds JSON. */
    public Kind subject(RelDataType result, List<RelDataType> operands) {
        Kind kind = Kind.of(operands.isEmpty() || this == CONSTRUCT ? result : operands.get(0));
        return kinds.contains(kind) ? kind : kinds.get(0);
    }

    /** Whether a NULL operand need not make the result NULL. */
    public boolean takesNulls() {
        return this == CONSTRUCT || this == ARRAY_CONCAT || this == ANY_ELEMENT || this == ROUTINE;
    }

    /** The sign that stands between its operands, if one does. */
    public Optional<String> symbol() {
        return Optional.ofNullable(Map.of(PLUS, "+", MINUS, "-", TIMES, "*", DIVIDE, "/", MOD, "%", CONCAT, "||")
                .get(this));
    }

    public boolean isDeterministic() {
        return this != RANDOM;
    }

    /** The routine that stands for a text function where the length of its result must be checked first. */
    public String sizedRoutine() {
        return "_SIZED_" + name();
    }
}
