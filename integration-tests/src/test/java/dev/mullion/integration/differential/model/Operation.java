package dev.mullion.integration.differential.model;

import java.util.List;
import java.util.Locale;

/** The scalar operators and functions, each with its text. */
public enum Operation {
    ADD("(%s + %s)"),
    SUBTRACT("(%s - %s)"),
    MULTIPLY("(%s * %s)"),
    DIVIDE("(%s / %s)"),
    REMAINDER("(%s %% %s)"),
    SAFE_DIVIDE("SAFE_DIVIDE(%s, %s)"),
    NEGATE("(- %s)"),
    ABS("ABS(%s)"),
    SIGN("SIGN(%s)"),
    FLOOR("FLOOR(%s)"),
    CEIL("CEIL(%s)"),
    ROUND("ROUND(%s, %s)"),
    TRUNC("TRUNC(%s, %s)"),
    SQRT("SQRT(%s)"),
    LN("LN(%s)"),

    AND("(%s AND %s)"),
    OR("(%s OR %s)"),
    NOT("(NOT %s)"),
    EQUAL("(%s = %s)"),
    UNEQUAL("(%s <> %s)"),
    LESS("(%s < %s)"),
    AT_MOST("(%s <= %s)"),
    GREATER("(%s > %s)"),
    AT_LEAST("(%s >= %s)"),
    NOT_DISTINCT("(%s IS NOT DISTINCT FROM %s)"),
    IS_NULL("(%s IS NULL)"),
    IS_TRUE("(%s IS TRUE)"),
    BETWEEN("(%s BETWEEN %s AND %s)"),
    IN("(%s IN (%s, %s, %s))"),

    CASE("CASE WHEN %s THEN %s ELSE %s END"),
    COALESCE("COALESCE(%s, %s)"),
    NULLIF("NULLIF(%s, %s)"),
    GREATEST("GREATEST(%s, %s)"),
    LEAST("LEAST(%s, %s)"),

    CONCAT("(%s || %s)"),
    LENGTH("LENGTH(%s)"),
    UPPER("UPPER(%s)"),
    LOWER("LOWER(%s)"),
    SUBSTRING("SUBSTRING(%s FROM %s FOR %s)"),
    LEFT("LEFT(%s, %s)"),
    RIGHT("RIGHT(%s, %s)"),
    TRIM("TRIM(%s)"),
    LTRIM("LTRIM(%s, %s)"),
    RTRIM("RTRIM(%s, %s)"),
    REPLACE("REPLACE(%s, %s, %s)"),
    POSITION("POSITION(%2$s IN %1$s)"),
    REVERSE("REVERSE(%s)"),
    LPAD("LPAD(%s, %s, '*é')"),
    LIKE("(%s LIKE %s)"),
    LIKE_ESCAPED("(%s LIKE %s ESCAPE '!')"),
    ILIKE("(%s ILIKE %s)"),

    YEAR("EXTRACT(YEAR FROM %s)"),
    QUARTER("EXTRACT(QUARTER FROM %s)"),
    MONTH("EXTRACT(MONTH FROM %s)"),
    WEEK("EXTRACT(WEEK FROM %s)"),
    DAY("EXTRACT(DAY FROM %s)"),
    DAY_OF_WEEK("EXTRACT(ISODOW FROM %s)"),
    DAY_OF_YEAR("EXTRACT(DOY FROM %s)"),
    HOUR("EXTRACT(HOUR FROM %s)"),
    MINUTE("EXTRACT(MINUTE FROM %s)"),
    DATE_TRUNC("DATE_TRUNC(%2$s, %1$s)"),
    ADD_DAYS("(%s + %s)"),
    DAYS_BETWEEN("(%s - %s)"),
    ADD_INTERVAL("(%s + %s)"),
    SUBTRACT_INTERVAL("(%s - %s)"),
    AT_ZONE("(%s AT TIME ZONE %s)"),
    REGEXP_LIKE("REGEXP_LIKE(%s, %s)"),
    REGEXP_REPLACE("REGEXP_REPLACE(%s, %s, '-')"),
    ADD_PERIODS("(%s + %s)"),
    SUBTRACT_PERIODS("(%s - %s)"),
    ADD_PERIOD("(%s + %s)"),
    IN_NETWORK("(%s <<= %s)"),
    MEMBER("(%s -> 'a')"),
    MEMBER_TEXT("(%s ->> 'a')"),
    CONTAINS("(%s @> %s)"),
    OVERLAPS("(%s && %s)"),
    HAS_ELEMENT("(%2$s = ANY(%1$s))"),
    ELEMENT("(%s)[%s]"),
    CARDINALITY("CARDINALITY(%s)"),
    PAIR("ARRAY[%s, %s]");

    public static final List<Operation> COMPARISONS = List.of(EQUAL, UNEQUAL, LESS, AT_MOST, GREATER, AT_LEAST);

    private final String template;

    Operation(String template) {
        this.template = template;
    }

    String sql(List<String> operands) {
        return String.format(Locale.ROOT, template, operands.toArray());
    }
}
