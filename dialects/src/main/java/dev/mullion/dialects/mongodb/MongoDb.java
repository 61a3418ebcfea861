package dev.mullion.dialects.mongodb;

import static dev.mullion.plan.type.Kind.BIGINT;
import static dev.mullion.plan.type.Kind.BOOLEAN;
import static dev.mullion.plan.type.Kind.DATE;
import static dev.mullion.plan.type.Kind.DECIMAL;
import static dev.mullion.plan.type.Kind.DOUBLE;
import static dev.mullion.plan.type.Kind.INSTANT;
import static dev.mullion.plan.type.Kind.INTEGER;
import static dev.mullion.plan.type.Kind.TEXT;
import static dev.mullion.plan.type.Kind.TIMESTAMP;

import dev.mullion.dialects.capability.CapabilityTable;
import dev.mullion.dialects.capability.Clause;
import dev.mullion.dialects.capability.SourceKind;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Kind;
import java.util.List;
import java.util.stream.Stream;

/** What MongoDB's aggregation pipeline computes exactly. Its connector builds the pipeline, as BSON. */
public final class MongoDb implements SourceKind {
    /** The digits of a Decimal128. */
    public static final int DECIMAL_DIGITS = 34;

    /** The widest decimal that is summed there: the digits left over hold the sum of ten billion values. */
    public static final int SUMMED_DIGITS = 24;

    private static final CapabilityTable TABLE = table();

    @Override
    public String name() {
        return "mongodb";
    }

    @Override
    public String title() {
        return "MongoDB";
    }

    @Override
    public CapabilityTable capabilities() {
        return TABLE;
    }

    private static CapabilityTable table() {
        CapabilityTable.Builder table = new CapabilityTable.Builder();
        clauses(table);
        comparisons(table);
        aggregates(table);
        numbers(table);
        text(table);
        times(table);
        return table.build();
    }

    private static void clauses(CapabilityTable.Builder table) {
        table.clauses(Clause.FILTER)
                .since(5, 0)
                .emulated("a $match that can use an index, and an $expr with SQL's logic of NULL");
        table.clauses(Clause.NOT_DISTINCT, Clause.LIMIT).since(5, 0).natively();
        table.clauses(Clause.GROUP_BY).since(5, 0).emulated("an empty input still gives the one row of its totals");
        table.clauses(Clause.SORT).since(5, 0).except("by more than 32 keys").emulated("by keys that put NULL last");
        table.clauses(Clause.WINDOWS).kept("windows over MongoDB always run in the engine");
        table.clauses(Clause.DISTINCT_AGGREGATE).kept("its sets of values cannot spill to disk");
    }

    private static void comparisons(CapabilityTable.Builder table) {
        String checked = "each value's type is checked first";
        Kind[] plain = {BOOLEAN, INTEGER, BIGINT, DECIMAL, DATE, TIMESTAMP, INSTANT};
        table.equality(plain).since(5, 0).emulated(checked);
        table.order(plain).since(5, 0).emulated(checked);
        table.equality(DOUBLE).since(5, 0).emulated(checked);
        table.order(DOUBLE).since(5, 0).emulated("NaN is moved above every number");
        String simple = "under the simple collation, with an ObjectId as its hex text";
        table.equality(TEXT)
                .since(5, 0)
                .except("in a view that has a collation")
                .emulated(simple);
        table.order(TEXT).since(5, 0).except("in a view that has a collation").emulated(simple);
    }

    private static void aggregates(CapabilityTable.Builder table) {
        Kind[] compared = {BOOLEAN, INTEGER, BIGINT, DECIMAL, DOUBLE, TEXT, DATE, TIMESTAMP, INSTANT};
        table.group(Aggregation.COUNT_ROWS).since(5, 0).natively();
        table.group(Aggregation.COUNT, compared).since(5, 0).emulated("a sum of ones");
        table.group(Aggregation.COUNT, Kind.JSON, Kind.ARRAY, Kind.ROW)
                .since(5, 0)
                .emulated("a sum of ones");
        for (Aggregation extreme : List.of(Aggregation.MIN, Aggregation.MAX)) {
            table.group(extreme, compared).since(5, 0).natively();
            table.group(extreme, DOUBLE).since(5, 0).emulated("NaN is moved above every number");
        }
        String wide = "decimals of more than " + SUMMED_DIGITS + " digits";
        String summed = "as Decimal128, since a $sum that overflows turns into a double";
        table.group(Aggregation.SUM, INTEGER, BIGINT).since(5, 0).emulated(summed);
        table.group(Aggregation.SUM, DECIMAL, DOUBLE).since(5, 0).emulated("NULL, not 0, over no values");
        table.group(Aggregation.SUM, DECIMAL).since(5, 0).except(wide).emulated("NULL, not 0, over no values");
        String divided = "the sum is divided by the count, and rounded half away from zero";
        table.group(Aggregation.AVG, INTEGER, BIGINT).since(5, 0).emulated(divided);
        table.group(Aggregation.AVG, DECIMAL).since(5, 0).except(wide).emulated(divided);
        table.group(Aggregation.AVG, DOUBLE).since(5, 0).natively();
    }

    private static void numbers(CapabilityTable.Builder table) {
        for (Scalar operator : List.of(Scalar.PLUS, Scalar.MINUS, Scalar.TIMES)) {
            table.scalar(operator, INTEGER, BIGINT).since(5, 0).emulated("an overflow is an error, not a double");
            table.scalar(operator, DECIMAL)
                    .since(5, 0)
                    .except("a result that is rounded, or may pass " + DECIMAL_DIGITS + " digits")
                    .natively();
        }
        table.castTo(BIGINT, INTEGER).since(5, 0).natively();
        table.castTo(DOUBLE, INTEGER, BIGINT).since(5, 0).natively();
        table.castTo(DECIMAL, INTEGER, BIGINT, DECIMAL)
                .since(5, 0)
                .except("to fewer digits")
                .natively();
    }

    private static void text(CapabilityTable.Builder table) {
        table.scalar(Scalar.CONCAT).since(5, 0).natively();
        table.scalar(Scalar.LENGTH).since(5, 0).emulated("NULL gives NULL");
        table.scalar(Scalar.LIKE)
                .since(5, 0)
                .except("a pattern that is not a constant, or is longer than 1000 characters")
                .emulated("as a regular expression");
        table.scalar(Scalar.UPPER).kept("it changes only ASCII letters");
        table.scalar(Scalar.LOWER).kept("it changes only ASCII letters");
        table.scalar(Scalar.JSON_FIELD)
                .since(5, 0)
                .except("under on_misfit: as_null")
                .emulated("each step's type is checked");
    }

    private static void times(CapabilityTable.Builder table) {
        table.castTo(TIMESTAMP, DATE).since(5, 0).natively();
        table.castTo(DATE, TIMESTAMP).since(5, 0).natively();
        Stream.of(Scalar.TO_LOCAL, Scalar.TO_INSTANT)
                .forEach(shift -> table.scalar(shift)
                        .since(5, 0)
                        .except("in a zone other than UTC")
                        .natively());
        Stream.of(Scalar.YEAR, Scalar.MONTH, Scalar.DAY, Scalar.DAY_OF_YEAR, Scalar.ISO_DAY_OF_WEEK, Scalar.DATE_TRUNC)
                .forEach(field -> table.scalar(field).since(5, 0).natively());
        Stream.of(Scalar.HOUR, Scalar.MINUTE)
                .forEach(field -> table.scalar(field, TIMESTAMP).since(5, 0).natively());
        table.scalar(Scalar.BUCKET)
                .since(5, 0)
                .except("a width or origin finer than a millisecond")
                .emulated("by arithmetic on milliseconds");
    }
}
