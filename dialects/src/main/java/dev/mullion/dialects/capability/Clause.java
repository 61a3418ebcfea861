package dev.mullion.dialects.capability;

import java.util.Locale;

/** The features that are parts of a statement, not functions of some type. */
public enum Clause implements Feature {
    FILTER("WHERE and HAVING"),
    NON_ASCII_CONSTANT("a text constant beyond ASCII"),
    /** Its spelling takes the two equality keys. */
    NOT_DISTINCT("IS NOT DISTINCT FROM"),
    JOIN("an inner or one-sided join"),
    FULL_JOIN("a full join on an equality"),
    FULL_JOIN_ANY_CONDITION("a full join with no equality"),
    GROUP_BY("grouping"),
    GROUPING_SETS("GROUPING SETS"),
    DISTINCT_AGGREGATE("DISTINCT in an aggregate"),
    SORT("ORDER BY"),
    LIMIT("LIMIT and OFFSET"),
    UNION_ALL("UNION ALL"),
    INTERSECT("INTERSECT"),
    INTERSECT_ALL("INTERSECT ALL"),
    EXCEPT("EXCEPT"),
    EXCEPT_ALL("EXCEPT ALL"),
    EXISTS_SUBQUERY("EXISTS, and a semi or anti join"),
    IN_SUBQUERY("IN with a subquery"),
    SINGLE_ROW_SUBQUERY("a subquery that cannot give two rows"),
    SCALAR_SUBQUERY("a subquery for which two rows are an error"),
    CORRELATED_DERIVED_TABLE("an outer column inside a derived table"),
    SUBQUERY_IN_OUTER_JOIN("a subquery in an outer join's condition"),
    LATERAL("LATERAL"),
    DISTINCT_ON("DISTINCT ON"),
    /** Its spelling takes a column, and gives it in a type that is the same in the seed and in the step. */
    RECURSION("WITH RECURSIVE"),
    WINDOWS("windows"),
    GROUPS_FRAME("a GROUPS frame"),
    FRAME_EXCLUSION("EXCLUDE in a frame"),
    UNUSUAL_FRAME("a frame or offset with no ORDER BY, or of over 2 billion rows"),
    DISTINCT_WINDOW("DISTINCT in a window"),
    IGNORE_NULLS("IGNORE NULLS"),
    COMPUTED_OFFSET("a computed offset of LAG, LEAD or NTH_VALUE"),
    COMPUTED_FRAME("a computed offset in a frame"),
    /** Its spelling takes the array, and gives a lateral FROM item's query, of the element and its position. */
    UNNEST("UNNEST"),
    /** Its spelling takes a count, and gives a select item that repeats its row with the numbers from 0 below that. */
    REPETITION("the empty buckets of a FILL");

    private final String title;

    Clause(String title) {
        this.title = title;
    }

    @Override
    public String id() {
        return "clause." + name().toLowerCase(Locale.ROOT);
    }

    @Override
    public String title() {
        return title;
    }
}
