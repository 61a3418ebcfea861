package dev.mullion.dialects.postgresql;

import static dev.mullion.plan.type.Kind.BIGINT;
import static dev.mullion.plan.type.Kind.BINARY;
import static dev.mullion.plan.type.Kind.BOOLEAN;
import static dev.mullion.plan.type.Kind.DATE;
import static dev.mullion.plan.type.Kind.DECIMAL;
import static dev.mullion.plan.type.Kind.DOUBLE;
import static dev.mullion.plan.type.Kind.INSTANT;
import static dev.mullion.plan.type.Kind.INTEGER;
import static dev.mullion.plan.type.Kind.REAL;
import static dev.mullion.plan.type.Kind.TEXT;
import static dev.mullion.plan.type.Kind.TIME;
import static dev.mullion.plan.type.Kind.TIMESTAMP;

import dev.mullion.dialects.capability.CapabilityTable;
import dev.mullion.dialects.capability.Clause;
import dev.mullion.dialects.capability.FeatureCall;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.dialects.standard.DecimalGuards;
import dev.mullion.dialects.standard.StandardSql;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Kind;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** What PostgreSQL computes exactly. */
final class PostgreSqlCapabilities {
    /** What starts the text of a cast that we make fail, to raise an invalid value with the words that follow. */
    static final String INVALID = "mullion invalid: ";

    /** A double's own cast keeps 15 digits. Its whole part is cast exactly, and its fraction keeps 17 through text. */
    private static final String AS_NUMERIC = "CASE WHEN ABS({0}) < 9e18"
            + " THEN TRUNC({0})::bigint + ({0} - TRUNC({0}))::text::numeric ELSE ({0})::text::numeric END";

    private static final String UNDERFLOW = "that a result too small for a double is an error there, not 0";

    private final CapabilityTable.Builder table = new CapabilityTable.Builder();

    private PostgreSqlCapabilities() {}

    static CapabilityTable table() {
        PostgreSqlCapabilities rows = new PostgreSqlCapabilities();
        rows.clauses();
        rows.aggregates();
        rows.arithmetic();
        rows.text();
        rows.times();
        rows.casts();
        PostgreSqlRichTypes.addTo(rows.table);
        return rows.table.build();
    }

    private void clauses() {
        StandardSql.statements(table);
        StandardSql.windowFunctions(table);
        table.clauses(
                        Clause.NOT_DISTINCT,
                        Clause.FULL_JOIN,
                        Clause.GROUPING_SETS,
                        Clause.INTERSECT,
                        Clause.INTERSECT_ALL,
                        Clause.EXCEPT,
                        Clause.EXCEPT_ALL,
                        Clause.CORRELATED_DERIVED_TABLE,
                        Clause.LATERAL,
                        Clause.DISTINCT_ON,
                        Clause.COMPUTED_OFFSET,
                        Clause.WINDOWS,
                        Clause.UNUSUAL_FRAME)
                .natively();
        table.clauses(Clause.GROUPS_FRAME, Clause.FRAME_EXCLUSION).since(11, 0).natively();
        table.clauses(Clause.FULL_JOIN_ANY_CONDITION).kept("its full join needs an equality");
        table.clauses(Clause.DISTINCT_WINDOW, Clause.IGNORE_NULLS).kept("it has no such clause");
        table.clauses(Clause.COMPUTED_FRAME).kept("its frames take no column");
        table.clauses(Clause.RECURSION)
                .except("with a grouping or a set operation over the step's own rows")
                .natively(call -> call.fill(
                        Carrier.of(call.type()) == Carrier.TEXT && !PostgreSqlRichTypes.isNative(call.type())
                                ? "(CAST({0} AS text) COLLATE \"C\")"
                                : StandardSql.CAST));
        table.clauses(Clause.UNNEST).kept("it writes the elements of a JSON array in its own way");
        table.equality().natively();
        table.order().natively();
        table.order(TEXT)
                .emulated("under COLLATE \"C\", unless that is the column's order already", "({0} COLLATE \"C\")");
        table.extremes().natively("{name}({<*})");
        table.range(INTEGER, BIGINT, DECIMAL, DOUBLE)
                .since(11, 0)
                .except(
                        "an offset past BIGINT over integers",
                        call -> call.operand(0).kind().isInteger()
                                && !call.operand(1).kind().isInteger(),
                        "PostgreSQL takes no RANGE offset past BIGINT over integers")
                .natively("{1}");
        table.range(TIMESTAMP, INSTANT)
                .since(11, 0)
                .natively(call ->
                        interval((Integer) StandardSql.constant(call, 1), (Long) StandardSql.constant(call, 2)));
    }

    private void aggregates() {
        String sum = "SUM({distinct}{0}){over}";
        table.aggregate(Aggregation.SUM, INTEGER, BIGINT).natively(sum);
        table.aggregate(Aggregation.SUM, DECIMAL).natively(PostgreSqlDecimals::sum);
        table.aggregate(Aggregation.AVG, INTEGER, BIGINT, DECIMAL)
                .emulated("divided to more decimals, then rounded", PostgreSqlDecimals::average);
        table.aggregate(Aggregation.SUM, DOUBLE).recomputingFrames().natively(sum);
        table.aggregate(Aggregation.AVG, DOUBLE)
                .recomputingFrames()
                .emulated(
                        "SUM over COUNT, since its AVG overflows on squares",
                        "(" + sum + " / COUNT({distinct}{0}){over})");
        for (Aggregation function : List.of(Aggregation.MIN, Aggregation.MAX)) {
            table.aggregate(function).recomputingFrames().natively(function + "({<0}){over}");
            table.aggregate(function, BOOLEAN)
                    .natively((function == Aggregation.MIN ? "BOOL_AND" : "BOOL_OR") + "({0}){over}");
            table.aggregate(function, BINARY)
                    .recomputingFrames()
                    .emulated("as hex text", "DECODE(" + function + "(ENCODE({0}, 'hex') COLLATE \"C\"){over}, 'hex')");
        }
        table.groups(Aggregation.spreads()).natively("{name}({distinct}{0})");
        table.windows(Aggregation.spreads())
                .recomputingFrames()
                .emulated(
                        "in NUMERIC, since its own loses the digits in which large values differ",
                        "CAST({name}({distinct}" + AS_NUMERIC + "){over} AS double precision)");
        table.aggregates(Aggregation.BIT_AND, Aggregation.BIT_OR)
                .recomputingFrames()
                .natively("{name}({0}){over}");
        table.aggregate(Aggregation.BIT_XOR).since(14, 0).recomputingFrames().natively("BIT_XOR({distinct}{0}){over}");
        table.group(Aggregation.GROUPING).natively("GROUPING({0})");
        String ordered = "PostgreSQL takes no DISTINCT in an aggregate with an order of its own";
        table.group(Aggregation.STRING_AGG)
                .except("with DISTINCT", FeatureCall::distinct, ordered)
                .natively(call -> call.fill(
                        "STRING_AGG({0}, {1}" + (call.fill("{order}").isEmpty() ? " ORDER BY {<0})" : "{order})")));
        table.group(Aggregation.QUANTILE)
                .except("with DISTINCT", FeatureCall::distinct, ordered)
                .natively("PERCENTILE_CONT({1}) WITHIN GROUP (ORDER BY {0})");
        Function<FeatureCall, String> within =
                call -> " WITHIN GROUP (ORDER BY {<0}" + (call.is(1, true) ? " DESC)" : ")");
        table.group(Aggregation.QUANTILE_DISC)
                .except("with DISTINCT", FeatureCall::distinct, ordered)
                .natively(call -> call.fill("PERCENTILE_DISC({2})" + within.apply(call)));
        table.group(Aggregation.MODE).natively(call -> call.fill("MODE()" + within.apply(call)));
        table.windows(Aggregation.STRING_AGG, Aggregation.QUANTILE).kept("it takes no ordered aggregate in a window");
        table.aggregate(Aggregation.COLLECT).kept("it writes JSON in its own way");
        table.aggregates(Aggregation.ARG_MAX, Aggregation.ARG_MIN).kept("it has no such aggregate");
    }

    private void arithmetic() {
        table.scalars(Scalar.PLUS, Scalar.MINUS, Scalar.TIMES, Scalar.DIVIDE, Scalar.MOD)
                .natively(StandardSql.OPERATION);
        table.scalars(Scalar.PLUS, Scalar.MINUS, Scalar.TIMES).of(DECIMAL).natively(new PostgreSqlDecimals.Operation());
        table.scalar(Scalar.MOD, DECIMAL).natively("CAST({0} % {1} AS {type})");
        table.scalar(Scalar.DIVIDE, DECIMAL).emulated("divided to one more decimal, then rounded", call -> {
            int digits = call.type().getScale() + 1;
            return call.fill("CAST(DIV({0} * 1e" + digits + ", {1}) * 1e-" + digits + " AS {type})");
        });
        table.scalar(Scalar.TIMES, DOUBLE).except(UNDERFLOW).natively("({0} * {1})");
        table.scalar(Scalar.DIVIDE, DOUBLE)
                .except(UNDERFLOW)
                .natively(call -> call.fill(
                        call.operand(1)
                                        .constant()
                                        .filter(divisor -> (Double) divisor != 0)
                                        .isPresent()
                                ? "({0} / {1})"
                                // NaN over zero is no error there.
                                : "(CASE WHEN {1} = 0 AND {0} = 'NaN' THEN {1} ELSE {0} END / {1})"));
        DecimalGuards.addTo(table, DecimalGuards.BY_CAST);
        table.scalar(Scalar.MOD, DOUBLE).kept("it has no remainder of doubles");
        table.scalar(Scalar.NEGATE).natively("(- {0})");
        table.scalar(Scalar.SIGN).natively("CAST(SIGN({0}) AS integer)");
        // The operand is part of the text that cannot be cast, or the cast would fail while the query is planned.
        table.scalar(Scalar.FINITE)
                .emulated(
                        "a cast that fails with the message",
                        "CASE WHEN ABS({0}) >= 'Infinity' THEN ('" + INVALID
                                + "' || {1} || LEFT(({0})::text, 0))::double precision ELSE {0} END");
        table.scalars(Scalar.ABS, Scalar.FLOOR, Scalar.CEIL, Scalar.SQRT, Scalar.LN, Scalar.RANDOM)
                .natively(StandardSql.CALL);
        table.scalars(Scalar.SIN, Scalar.COS, Scalar.TAN, Scalar.ASIN, Scalar.ACOS, Scalar.ATAN, Scalar.ATAN2)
                .natively(StandardSql.CALL);
        table.scalar(Scalar.LOG10).natively("LOG({0})");
        table.scalar(Scalar.EXP)
                .emulated("0 where it would underflow", "CASE WHEN {0} < -745 THEN 0 ELSE EXP({0}) END");
        table.scalar(Scalar.POWER).except(UNDERFLOW).natively("POWER({0}, {1})");
        table.scalar(Scalar.ROUND, DECIMAL).natively("CAST(ROUND({0}, {1}) AS {type})");
        table.scalar(Scalar.TRUNCATE, DECIMAL).natively("CAST(TRUNC({0}, {1}) AS {type})");
        table.scalar(Scalar.ROUND, DOUBLE).kept("it rounds a double half to even, and only to a whole number");
        table.scalar(Scalar.TRUNCATE, DOUBLE).kept("it cuts a double only to a whole number");
    }

    private void text() {
        table.scalars(Scalar.LENGTH, Scalar.LEFT, Scalar.RIGHT, Scalar.LTRIM, Scalar.RTRIM, Scalar.REPLACE)
                .natively(StandardSql.CALL);
        table.scalars(Scalar.REVERSE, Scalar.REPEAT, Scalar.LPAD, Scalar.RPAD, Scalar.MD5, Scalar.TRANSLATE)
                .natively(StandardSql.CALL);
        table.scalar(Scalar.CONCAT).natively(StandardSql::concatenation);
        table.scalar(Scalar.SUBSTRING).natively("SUBSTR({*})");
        table.scalar(Scalar.TRIM).natively("BTRIM({*})");
        table.scalar(Scalar.POSITION).natively("STRPOS({*})");
        table.scalar(Scalar.SPLIT_PART).since(14, 0).natively("SPLIT_PART({*})");
        table.scalar(Scalar.CODE_POINT).natively("ASCII({0})");
        table.scalar(Scalar.CHARACTER).kept("its text cannot hold U+0000");
        table.scalar(Scalar.LIKE)
                .natively(call ->
                        call.fill("({0} LIKE {1} ESCAPE " + (call.operands().size() > 2 ? "{2})" : "'')")));
        table.scalar(Scalar.LOWER)
                .emulated(
                        "by ICU, after the two letters that it would map by their context", PostgreSqlRichTypes.LOWER);
        table.scalars(Scalar.UPPER, Scalar.INITCAP).kept("it follows a locale, and may make two letters of one");
        table.scalars(Scalar.REGEXP_LIKE, Scalar.REGEXP_REPLACE, Scalar.REGEXP_EXTRACT)
                .kept("its regular expressions are not RE2's");
        table.scalar(Scalar.HEX, BINARY).natively("UPPER(ENCODE({0}, 'hex'))");
        table.scalar(Scalar.HEX, BIGINT).natively("UPPER(TO_HEX({0}))");
    }

    private void times() {
        StandardSql.timeFields(
                table,
                "CAST(DATE_PART('%s', {0}) AS integer)",
                "- quarter month day doy - week isodow hour minute microseconds");
        Map.of(Scalar.YEAR, "year", Scalar.ISO_YEAR, "isoyear").forEach((function, field) -> {
            String year = "DATE_PART('" + field + "', {0})";
            table.scalar(function)
                    .emulated(
                            "NULL for an infinite value, and with a year 0",
                            "CASE WHEN ISFINITE({0}) THEN CAST(" + year + " AS integer) + CAST(" + year
                                    + " < 0 AS integer) END");
        });
        table.scalar(Scalar.DATE_TRUNC).natively("DATE_TRUNC({1}, {0})");
        table.scalar(Scalar.BUCKET).since(14, 0).natively(PostgreSqlCapabilities::bucket);
        table.scalar(Scalar.ADD_MONTHS).natively("CAST({0} + MAKE_INTERVAL(months => {1}) AS {type})");
        table.scalar(Scalar.ADD_DAYS).natively("({0} + {1})");
        table.scalar(Scalar.ADD_MICROS)
                .except("an amount that is not constant, before version 15")
                .natively(PostgreSqlCapabilities::addMicros);
        table.scalar(Scalar.DAYS_BETWEEN).natively("({0} - {1})");
        table.scalar(Scalar.MICROS_BETWEEN)
                .since(14, 0)
                .natively("CAST(EXTRACT(EPOCH FROM {0} - {1}) * 1000000 AS bigint)");
        table.scalars(Scalar.TO_LOCAL, Scalar.TO_INSTANT)
                .except("a zone such as CET, which it takes for a fixed offset")
                .natively(PostgreSqlCapabilities::inZone);
        table.scalars(Scalar.FORMAT_TIME, Scalar.PARSE_TIME).kept("it has no strftime patterns");
    }

    private void casts() {
        for (Kind kind : Kind.PLAIN) {
            table.tryCastTo(kind).kept("it has no cast that gives NULL for an error");
            table.castTo(kind).kept("it reads and writes such values as text in its own way");
        }
        table.castTo(INTEGER, BOOLEAN, BIGINT, DECIMAL).natively(StandardSql.CAST);
        table.castTo(BIGINT, INTEGER, DECIMAL).natively(StandardSql.CAST);
        table.castTo(DECIMAL, INTEGER, BIGINT, DECIMAL).natively(PostgreSqlDecimals::from);
        table.castTo(DOUBLE, INTEGER, BIGINT, DECIMAL, REAL).natively(StandardSql.CAST);
        table.castTo(REAL, INTEGER, BIGINT, DECIMAL).natively(StandardSql.CAST);
        table.castTo(REAL, DOUBLE).kept("a value too small for a REAL is an error there");
        table.castTo(BOOLEAN, INTEGER).natively(StandardSql.CAST);
        String away = "CAST(TRUNC({0}) + TRUNC(({0} - TRUNC({0})) * 2) AS {type})";
        table.castTo(INTEGER, REAL, DOUBLE).emulated("rounded first, since it rounds half to even", away);
        table.castTo(BIGINT, REAL, DOUBLE).emulated("rounded first, since it rounds half to even", away);
        table.castTo(DECIMAL, REAL, DOUBLE)
                .since(12, 0)
                .emulated(
                        "through text, since it keeps 15 digits and takes NaN",
                        "CAST(REPLACE(CAST({0} AS text), 'NaN', 'Infinity') AS {type})");
        table.castTo(TEXT, BOOLEAN, INTEGER, BIGINT).natively(StandardSql.CAST);
        table.castTo(TEXT, DECIMAL)
                .natively(call ->
                        call.fill("CAST(ROUND({0}, " + call.operand(0).type().getScale() + ") AS text)"));
        table.castTo(BINARY, TEXT).natively("CONVERT_TO({0}, 'UTF8')");
        table.castTo(DATE, TIMESTAMP).natively(StandardSql.CAST);
        table.castTo(TIMESTAMP, DATE).natively(StandardSql.CAST);
        table.castTo(TIME, TIMESTAMP).natively(StandardSql.CAST);
    }

    /** Before 14.12, 15.7 and 16.3, a time on an edge before the origin gets the bucket that ends there. */
    private static String bucket(FeatureCall call) {
        String width = interval(0, (Long) StandardSql.constant(call, 1));
        String bin = "DATE_BIN(" + width + ", {0}, {2})";
        int mended = switch (call.version().major()) {
            case 14 -> 12;
            case 15 -> 7;
            case 16 -> 3;
            default -> 0;
        };
        return call.fill(
                call.version().minor() >= mended
                        ? bin
                        : "CASE WHEN {0} < {2} AND " + bin + " + " + width + " = {0} THEN {0} ELSE " + bin + " END");
    }

    private static String addMicros(FeatureCall call) {
        Optional<Object> amount = call.operand(1).constant();
        if (amount.isPresent()) {
            return call.fill("({0} + " + interval(0, (Long) amount.get()) + ")");
        }
        Refusal.when(
                !call.version().isAtLeast(15, 0),
                "PostgreSQL before 15 reads only 32 bits of microseconds into an interval");
        return call.fill("({0} + CAST({1} || ' microseconds' AS interval))");
    }

    private static String inZone(FeatureCall call) {
        String zone = (String) StandardSql.constant(call, 1);
        Refusal.when(
                !zone.equals("UTC") && (!zone.contains("/") || zone.startsWith("SystemV")),
                "PostgreSQL may take the zone " + zone + " for a fixed offset");
        return call.fill("({0} AT TIME ZONE {1})");
    }

    /** In hours, not days, which would follow a zone's clock. */
    private static String interval(int months, long micros) {
        Duration length = Duration.of(micros, ChronoUnit.MICROS).abs();
        return String.format(
                Locale.ROOT,
                "INTERVAL '%s%s%d:%02d:%02d.%06d'",
                months == 0 ? "" : months + " months ",
                micros < 0 ? "-" : "+",
                length.toHours(),
                length.toMinutesPart(),
                length.toSecondsPart(),
                length.toNanosPart() / 1000);
    }
}
