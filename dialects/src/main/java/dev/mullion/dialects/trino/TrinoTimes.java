package dev.mullion.dialects.trino;

import static dev.mullion.dialects.trino.TrinoOperands.once;
import static dev.mullion.plan.type.Kind.DATE;
import static dev.mullion.plan.type.Kind.INSTANT;
import static dev.mullion.plan.type.Kind.TIME;
import static dev.mullion.plan.type.Kind.TIMESTAMP;

import dev.mullion.dialects.capability.CapabilityTable;
import dev.mullion.dialects.capability.FeatureCall;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.dialects.standard.StandardSql;
import dev.mullion.plan.Scalar;
import java.math.BigDecimal;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;

/** Dates and times in Trino, whose functions and intervals stop at the millisecond. */
final class TrinoTimes {
    private static final long MICROS_A_MILLISECOND = 1000;
    private static final String WHOLE_MILLISECONDS = "with an amount that is not a constant in whole milliseconds";
    private static final String FROM_TEXT = "the fraction of a second is read from the value's text";

    private TrinoTimes() {}

    static void addTo(CapabilityTable.Builder table) {
        StandardSql.timeFields(
                table,
                "CAST(%s({0}) AS integer)",
                "year quarter month day day_of_year year_of_week week day_of_week hour minute");
        table.scalar(Scalar.MICROSECONDS)
                .emulated(FROM_TEXT, once("CAST(second({0}) * 1000000 + " + fraction("{0}") + " AS integer)"));
        table.scalar(Scalar.MICROS_BETWEEN)
                .emulated(
                        FROM_TEXT,
                        once("(date_diff('second', date_trunc('second', {1}), date_trunc('second', {0})) * 1000000 + "
                                + fraction("{0}") + " - " + fraction("{1}") + ")"));
        table.scalar(Scalar.DATE_TRUNC).natively("date_trunc({1}, {0})");
        table.scalar(Scalar.BUCKET)
                .except("with a width or an origin that is not in whole milliseconds")
                .emulated("the remainder since the origin is taken off", TrinoTimes::bucket);
        table.scalar(Scalar.ADD_MONTHS).natively("date_add('month', {1}, {0})");
        table.scalar(Scalar.ADD_DAYS).natively("date_add('day', {1}, {0})");
        table.scalar(Scalar.ADD_MICROS)
                .except(WHOLE_MILLISECONDS)
                .natively(call -> call.fill("({0} + " + interval(milliseconds(call, 1)) + ")"));
        table.scalar(Scalar.DAYS_BETWEEN).natively("CAST(date_diff('day', {1}, {0}) AS integer)");
        table.scalar(Scalar.TO_LOCAL).natively("CAST(at_timezone({0}, {1}) AS {type})");
        table.scalar(Scalar.TO_INSTANT)
                .onlyInUtc("Trino takes the earlier of a time that comes twice, and refuses one that is skipped")
                .natively("with_timezone({0}, 'UTC')");
        table.scalars(Scalar.FORMAT_TIME, Scalar.PARSE_TIME).kept("its patterns are not strftime's");
        table.range(TIMESTAMP, INSTANT)
                .except("of both months and days, or not in whole milliseconds")
                .natively(TrinoTimes::offset);
        table.castTo(DATE, TIMESTAMP).natively("CAST({0} AS {type})");
        table.castTo(TIMESTAMP, DATE).natively("CAST({0} AS {type})");
        table.castTo(TIME, TIMESTAMP)
                .emulated(
                        "through text, since its own cast is a second out before 1970",
                        "CAST(split_part(CAST({0} AS varchar), ' ', 2) AS {type})");
    }

    private static String fraction(String time) {
        return "CAST(substr(split_part(CAST(" + time + " AS varchar), '.', 2), 1, 6) AS bigint)";
    }

    private static String bucket(FeatureCall call) {
        long width = milliseconds(call, 1);
        Refusal.when(
                ((Temporal) StandardSql.constant(call, 2)).get(ChronoField.MICRO_OF_SECOND) % MICROS_A_MILLISECOND != 0,
                "Trino counts from an origin only in whole milliseconds");
        String whole = "date_trunc('millisecond', {0})";
        String remainder = "(date_diff('millisecond', {2}, " + whole + ") % " + width + " + " + width + ") % " + width;
        return once(call, "(" + whole + " - " + interval(1) + " * (" + remainder + "))");
    }

    private static String offset(FeatureCall call) {
        int months = (Integer) StandardSql.constant(call, 1);
        long milliseconds = milliseconds(call, 2);
        Refusal.when(months != 0 && milliseconds != 0, "an interval in Trino has months or days, not both");
        return months == 0 ? interval(milliseconds) : "INTERVAL '" + months + "' MONTH";
    }

    private static long milliseconds(FeatureCall call, int operand) {
        return call.operand(operand)
                .constant()
                .map(Long.class::cast)
                .filter(micros -> micros % MICROS_A_MILLISECOND == 0)
                .map(micros -> micros / MICROS_A_MILLISECOND)
                .orElseThrow(() -> new Refusal("Trino is sent only a constant length of time, in whole milliseconds"));
    }

    private static String interval(long milliseconds) {
        return "INTERVAL " + (milliseconds < 0 ? "- '" : "'")
                + BigDecimal.valueOf(milliseconds, 3).abs().toPlainString() + "' SECOND";
    }
}
