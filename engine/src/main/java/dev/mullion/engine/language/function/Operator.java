package dev.mullion.engine.language.function;

import java.util.stream.Stream;

/** The operators that are written between or around their operands. A negated form is {@link #NOT} around these. */
public enum Operator {
    /** Two or more operands. */
    AND("AND"),
    OR("OR"),
    NOT("NOT"),
    EQUALS("="),
    NOT_EQUALS("<>"),
    LESS("<"),
    LESS_OR_EQUAL("<="),
    GREATER(">"),
    GREATER_OR_EQUAL(">="),
    IS_DISTINCT_FROM("IS DISTINCT FROM"),
    IS_NOT_DISTINCT_FROM("IS NOT DISTINCT FROM"),
    IS_NULL("IS NULL"),
    IS_NOT_NULL("IS NOT NULL"),
    IS_TRUE("IS TRUE"),
    IS_NOT_TRUE("IS NOT TRUE"),
    IS_FALSE("IS FALSE"),
    IS_NOT_FALSE("IS NOT FALSE"),
    /** (value, low, high). */
    BETWEEN("BETWEEN"),
    /** (value, candidate, ...). */
    IN("IN"),
    PLUS("+"),
    MINUS("-"),
    TIMES("*"),
    DIVIDE("/"),
    /** The algebra's {@code /}, which gives a decimal for two integers. */
    DIVIDE_EXACTLY("/"),
    MODULO("%"),
    NEGATE("-"),
    UNARY_PLUS("+"),
    CONCAT("||"),
    /** (text, pattern [, escape]). */
    LIKE("LIKE"),
    ILIKE("ILIKE"),
    SIMILAR_TO("SIMILAR TO"),
    /** (text, regular expression); also RLIKE and REGEXP. */
    MATCHES("~"),
    /** (value, zone). */
    AT_TIME_ZONE("AT TIME ZONE"),
    /** (JSON, key, index or path). */
    JSON_GET("->"),
    JSON_GET_TEXT("->>"),
    /** Any number of elements. */
    ARRAY("ARRAY"),
    ROW("ROW"),
    /** (array, index) or (map, key). */
    ELEMENT("[ ]"),
    /** (array, first, last). */
    SLICE("[ : ]"),
    CONTAINS("@>"),
    CONTAINED("<@"),
    OVERLAPS("&&"),
    HOLDS_NETWORK(">>="),
    HOLDS_SMALLER_NETWORK(">>"),
    IN_NETWORK("<<="),
    IN_LARGER_NETWORK("<<"),
    /** Only formulas define the rest. */
    JSON_AT("#>"),
    JSON_TEXT_AT("#>>"),
    JSON_WITHOUT("#-"),
    HAS_KEY("??"),
    HAS_ANY_KEY("?|"),
    HAS_ALL_KEYS("?&"),
    BIT_AND("&"),
    BIT_OR("|"),
    BIT_XOR("#");

    private final String symbol;

    Operator(String symbol) {
        this.symbol = symbol;
    }

    public String symbol() {
        return symbol;
    }

    /** The operator of a symbol that no other has. JDBC doubles a question mark. */
    public static Operator of(String symbol) {
        return Stream.of(values())
                .filter(operator -> operator.symbol.equals(symbol.replaceFirst("^\\?\\?(?=.)", "?")))
                .findFirst()
                .orElseThrow();
    }
}
