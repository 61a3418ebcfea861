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
import dev.mullion.dialects.capability.NamedKind;
import dev.mullion.dialects.capability.Speeds;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Kind;
import java.util.Optional;

/** What MongoDB's aggregation pipeline computes exactly. Its connector builds the pipeline, as BSON. */
public final class MongoDb extends NamedKind {
    /** The digits of a Decimal128. */
    public static final int DECIMAL_DIGITS = 34;

    /** The widest decimal that is summed there: the digits left over hold the sum of ten billion values. */
    public static final int SUMMED_DIGITS = 24;

    private static final CapabilityTable TABLE = table();

    public MongoDb() {
        super("MongoDB", TABLE);
    }

    private static CapabilityTable table() {
        CapabilityTable.Builder table = new CapabilityTable.Builder();
        table.since(5, 0);
        clauses(table);
        comparisons(table);
        aggregates(table);
        numbers(table);
        text(table);
        times(table);
        return table.build();
    }

    private static void clauses(CapabilityTable.Builder table) {
        table.clauses(Clause.FILTER).emulated("a $match that can use an index, and an $expr with SQL's logic of NULL");
        table.clauses(Clause.NOT_DISTINCT, Clause.LIMIT).natively();
        table.clauses(Clause.GROUP_BY).emulated("an empty input still gives the one row of its totals");
        table.clauses(Clause.SORT).except("by more than 32 keys").emulated("by keys that put NULL last");
        table.clauses(Clause.WINDOWS).kept("windows over MongoDB always run in the engine");
        table.clauses(Clause.DISTINCT_AGGREGATE).kept("its sets of values cannot spill to disk");
    }

    private static void comparisons(CapabilityTable.Builder table) {
        String checked = "each value's type is checked first";
        Kind[] plain = {BOOLEAN, INTEGER, BIGINT, DECIMAL, DATE, TIMESTAMP, INSTANT};
        table.equality(plain).emulated(checked);
        table.order(plain).emulated(checked);
        table.equality(DOUBLE).emulated(checked);
        table.order(DOUBLE).emulated("NaN is moved above every number");
        String simple = "under the simple collation, with an ObjectId as its hex text";
        table.equality(TEXT).except("in a view that has a collation").emulated(simple);
        table.order(TEXT).except("in a view that has a collation").emulated(simple);
    }

    private static void aggregates(CapabilityTable.Builder table) {
        Kind[] compared = {BOOLEAN, INTEGER, BIGINT, DECIMAL, DOUBLE, TEXT, DATE, TIMESTAMP, INSTANT};
        table.group(Aggregation.COUNT_ROWS).natively();
        table.group(Aggregation.COUNT, compared).emulated("a sum of ones");
        table.group(Aggregation.COUNT, Kind.JSON, Kind.ARRAY, Kind.ROW).emulated("a sum of ones");
        table.groups(Aggregation.MIN, Aggregation.MAX).of(compared).natively();
        table.groups(Aggregation.MIN, Aggregation.MAX).of(DOUBLE).emulated("NaN is moved above every number");
        String wide = "decimals of more than " + SUMMED_DIGITS + " digits";
        String summed = "as Decimal128, since a $sum that overflows turns into a double";
        table.group(Aggregation.SUM, INTEGER, BIGINT).emulated(summed);
        table.group(Aggregation.SUM, DECIMAL, DOUBLE).emulated("NULL, not 0, over no values");
        table.group(Aggregation.SUM, DECIMAL).except(wide).emulated("NULL, not 0, over no values");
        String divided = "the sum is divided by the count, and rounded half away from zero";
        table.group(Aggregation.AVG, INTEGER, BIGINT).emulated(divided);
        table.group(Aggregation.AVG, DECIMAL).except(wide).emulated(divided);
        table.group(Aggregation.AVG, DOUBLE).natively();
    }

    private static void numbers(CapabilityTable.Builder table) {
        table.scalars(Scalar.PLUS, Scalar.MINUS, Scalar.TIMES)
                .of(INTEGER, BIGINT)
                .emulated("an overflow is an error, not a double");
        table.scalars(Scalar.PLUS, Scalar.MINUS, Scalar.TIMES)
                .of(DECIMAL)
                .except("a result that is rounded, or may pass " + DECIMAL_DIGITS + " digits")
                .natively();
        table.castTo(BIGINT, INTEGER).natively();
        table.castTo(DOUBLE, INTEGER, BIGINT).natively();
        table.castTo(DECIMAL, INTEGER, BIGINT, DECIMAL)
                .except("to fewer digits")
                .natively();
    }

    private static void text(CapabilityTable.Builder table) {
        table.scalar(Scalar.CONCAT).natively();
        table.scalar(Scalar.LENGTH).emulated("NULL gives NULL");
        table.scalar(Scalar.LIKE)
                .except("a pattern that is not a constant, or is longer than 1000 characters")
                .emulated("as a regular expression");
        table.scalars(Scalar.UPPER, Scalar.LOWER).kept("it changes only ASCII letters");
        table.scalar(Scalar.JSON_FIELD).except("under on_misfit: as_null").emulated("each step's type is checked");
    }

    private static void times(CapabilityTable.Builder table) {
        table.castTo(TIMESTAMP, DATE).natively();
        table.castTo(DATE, TIMESTAMP).natively();
        table.scalars(Scalar.TO_LOCAL, Scalar.TO_INSTANT)
                .except("in a zone other than UTC")
                .natively();
        table.scalars(
                        Scalar.YEAR,
                        Scalar.MONTH,
                        Scalar.DAY,
                        Scalar.DAY_OF_YEAR,
                        Scalar.ISO_DAY_OF_WEEK,
                        Scalar.DATE_TRUNC)
                .natively();
        table.scalars(Scalar.HOUR, Scalar.MINUTE).of(TIMESTAMP).natively();
        table.scalar(Scalar.BUCKET)
                .except("a width or origin finer than a millisecond")
                .emulated("by arithmetic on milliseconds");
    }

    @Override
    public Optional<Speeds> speeds() {
        return Optional.of(new Speeds(300, 120, 200, 1_200, 300, 1_000, 3_000, 3_000, 3_000));
    }
}
