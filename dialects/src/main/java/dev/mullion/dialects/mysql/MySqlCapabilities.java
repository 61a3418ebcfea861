package dev.mullion.dialects.mysql;

import static dev.mullion.plan.type.Kind.BIGINT;
import static dev.mullion.plan.type.Kind.BOOLEAN;
import static dev.mullion.plan.type.Kind.DATE;
import static dev.mullion.plan.type.Kind.DECIMAL;
import static dev.mullion.plan.type.Kind.DOUBLE;
import static dev.mullion.plan.type.Kind.INSTANT;
import static dev.mullion.plan.type.Kind.INTEGER;
import static dev.mullion.plan.type.Kind.TEXT;
import static dev.mullion.plan.type.Kind.TIME;
import static dev.mullion.plan.type.Kind.TIMESTAMP;

import dev.mullion.dialects.capability.CapabilityTable;
import dev.mullion.dialects.capability.Clause;
import dev.mullion.dialects.capability.Fault;
import dev.mullion.dialects.capability.FeatureCall;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.dialects.standard.StandardSql;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Each;
import dev.mullion.plan.Form;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.Values;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What MySQL or MariaDB computes exactly. */
final class MySqlCapabilities {
    /** An average is taken to be of fewer than 10^10 rows. */
    private static final int COUNT_DIGITS = 10;

    /** MariaDB may store an AVG in 65 digits, 38 of them decimals, and silently cuts a larger one down to fit. */
    private static final int MEAN_DIGITS = 27;

    /** GREATEST is written with each operand once for every operand. */
    private static final int MAX_EXTREME_OPERANDS = 8;

    private final CapabilityTable.Builder table = new CapabilityTable.Builder();
    private final MySql.Flavor flavor;

    private MySqlCapabilities(MySql.Flavor flavor) {
        this.flavor = flavor;
    }

    static CapabilityTable table(MySql.Flavor flavor) {
        MySqlCapabilities rows = new MySqlCapabilities(flavor);
        rows.clauses();
        rows.aggregates();
        rows.windows();
        rows.text();
        rows.times();
        rows.casts();
        rows.enums();
        MySqlNumbers.addTo(rows.table);
        return rows.table.build();
    }

    private void clauses() {
        StandardSql.statements(table);
        table.clauses(Clause.NOT_DISTINCT).natively("({0} <=> {1})");
        table.clauses(
                        Clause.FULL_JOIN,
                        Clause.FULL_JOIN_ANY_CONDITION,
                        Clause.GROUPING_SETS,
                        Clause.GROUPS_FRAME,
                        Clause.FRAME_EXCLUSION,
                        Clause.DISTINCT_WINDOW,
                        Clause.IGNORE_NULLS)
                .kept("it has no such clause");
        table.clauses(Clause.SUBQUERY_IN_OUTER_JOIN)
                .kept("it may make a join of the subquery, and repeat the padded rows");
        table.clauses(Clause.UNNEST).kept("it writes the elements of a JSON array in its own way");
        table.clauses(Clause.CORRELATED_DERIVED_TABLE).kept("not every version sees an outer column there");
        table.clauses(Clause.INTERSECT_ALL, Clause.EXCEPT_ALL).kept("not every version has it");
        boolean maria = flavor == MySql.Flavor.MARIADB;
        table.clauses(Clause.INTERSECT, Clause.EXCEPT)
                .since(maria ? 10 : 8, maria ? 3 : 1)
                .natively();
        table.equality().natively();
        table.order().natively();
        recent(table.equality(TEXT)).natively();
        recent(table.order(TEXT)).natively();
        for (Form form : List.of(Form.GREATEST, Form.LEAST)) {
            recent(table.extreme(form))
                    .except("with more than " + MAX_EXTREME_OPERANDS + " operands")
                    .emulated("another operand stands in for a NULL", call -> extreme(form, call));
        }
    }

    private void aggregates() {
        String sum = "SUM({distinct}{0}){over}";
        table.aggregate(Aggregation.COUNT)
                .natively(call -> call.fill(call.distinct() ? "COUNT(DISTINCT {=0})" : "COUNT({0}){over}"));
        table.aggregate(Aggregation.SUM, INTEGER).natively("CAST(" + sum + " AS SIGNED)");
        table.aggregate(Aggregation.SUM, BIGINT, DECIMAL)
                .natively(call -> MySqlNumbers.asDecimal(
                        call, call.fill(sum), Types.wholeDigits(call.operand(0).type()) + COUNT_DIGITS));
        table.aggregate(Aggregation.AVG, INTEGER, BIGINT, DECIMAL)
                .except("with more than 20 decimals")
                .natively(call -> {
                    // The mean must be known to so many more digits that it cannot be taken for a tie.
                    MySqlNumbers.requireScale(Math.max(
                                    call.type().getScale(),
                                    Types.scale(call.operand(0).type()))
                            + COUNT_DIGITS);
                    int whole = Types.wholeDigits(call.operand(0).type());
                    String mean = whole > MEAN_DIGITS
                            ? "(" + sum + " / COUNT({distinct}{0}){over})"
                            : "AVG({distinct}{0}){over}";
                    return MySqlNumbers.asDecimal(call, call.fill(mean), whole);
                });
        table.groups(Aggregation.SUM, Aggregation.AVG).of(DOUBLE).natively("{name}({distinct}{0})");
        table.windows(Aggregation.SUM, Aggregation.AVG)
                .of(DOUBLE)
                .recomputingFrames()
                .natively("{name}({0}){over}");
        table.aggregates(Aggregation.MIN, Aggregation.MAX).recomputingFrames().natively("{name}({<0}){over}");
        table.windows(Aggregation.spreads()).kept("it may take values out of a running sum of squares");
        table.groups(Aggregation.spreads()).except("with DISTINCT").natively(call -> plain(call, "{name}({0})"));
        table.groups(Aggregation.BIT_AND, Aggregation.BIT_OR, Aggregation.BIT_XOR)
                .except("with DISTINCT")
                .emulated(
                        "cast back, since its result is unsigned and never NULL",
                        call -> plain(call, "CASE WHEN COUNT({0}) > 0 THEN CAST({name}({0}) AS SIGNED) END"));
        table.aggregate(Aggregation.STRING_AGG).kept("it silently cuts a long result");
        table.aggregate(Aggregation.COLLECT).kept("it writes JSON in its own way");
        table.aggregates(Aggregation.QUANTILE, Aggregation.ARG_MAX, Aggregation.ARG_MIN)
                .kept("it has no such aggregate");
    }

    private String plain(FeatureCall call, String template) {
        Refusal.when(call.distinct(), flavor.title + call.fill(" takes no DISTINCT in {name}"));
        return call.fill(template);
    }

    private void windows() {
        table.clauses(Clause.UNUSUAL_FRAME).kept("it refuses some such frames");
        StandardSql.windowFunctions(table);
        // These are unsigned there.
        table.windows(Aggregation.ROW_NUMBER, Aggregation.RANK, Aggregation.DENSE_RANK, Aggregation.NTILE)
                .natively("CAST({name}({*}){over} AS SIGNED)");
        table.range(TIMESTAMP, INSTANT).kept("it takes a zero date, or a bound past its years, for NULL");
        if (flavor == MySql.Flavor.MYSQL) {
            recent(table.clauses(Clause.WINDOWS))
                    .except("with a frame that does not reach its row")
                    .natively();
            table.range(INTEGER, DECIMAL, DOUBLE).natively(call -> Values.text(StandardSql.constant(call, 1)));
            table.range(BIGINT).kept("a bound past BIGINT is an error there");
            return;
        }
        recent(table.clauses(Clause.WINDOWS))
                .except("with a frame that ends before it begins")
                .natively();
        table.range().kept("its RANGE frames go wrong around NULL keys");
        table.windows(Aggregation.PERCENT_RANK, Aggregation.CUME_DIST).kept("it keeps only 10 decimals");
        table.windows(Aggregation.SUM, Aggregation.AVG)
                .of(DOUBLE)
                .kept("it subtracts the values that leave a frame, which loses digits");
        table.windows(Aggregation.LAG, Aggregation.LEAD)
                .except("with a default")
                .natively(call -> {
                    Refusal.when(call.operands().size() > 2, call.fill("MariaDB takes no default in {name}"));
                    return call.fill("{name}({*}){over}");
                });
    }

    private void text() {
        table.scalars(Scalar.CONCAT, Scalar.REVERSE).natively(StandardSql.CALL);
        // MariaDB looks at the replacement only where it has found something.
        table.scalar(Scalar.REPLACE)
                .natively(call -> call.fill(
                        call.operand(2).constant().isPresent()
                                ? "REPLACE({*})"
                                : "CASE WHEN {2} IS NOT NULL THEN REPLACE({*}) END"));
        table.scalar(Scalar.LENGTH).natively("CHAR_LENGTH({0})");
        table.scalar(Scalar.POSITION).natively("INSTR({0}, {1})");
        table.scalar(Scalar.LIKE)
                .emulated(
                        "with an escape of its own, since the default is the backslash",
                        call -> call.fill(
                                call.operands().size() > 2
                                        ? "({0} LIKE {1} ESCAPE {2})"
                                        : "({0} LIKE REPLACE({1}, '!', '!!') ESCAPE '!')"));
        String constants = "with a position or length that is not a constant in range";
        table.scalar(Scalar.SUBSTRING).except(constants).natively(call -> {
            StandardSql.counted(flavor.title, call, 1, 1);
            if (call.operands().size() > 2) {
                StandardSql.counted(flavor.title, call, 2, 0);
            }
            return call.fill("SUBSTRING({*})");
        });
        table.scalars(Scalar.LEFT, Scalar.RIGHT).except(constants).natively(call -> {
            StandardSql.counted(flavor.title, call, 1, 0);
            return call.fill("{name}({*})");
        });
        Map.of(Scalar.TRIM, "BOTH", Scalar.LTRIM, "LEADING", Scalar.RTRIM, "TRAILING")
                .forEach((function, side) -> table.scalar(function)
                        .except("of anything but one constant character")
                        .natively(call -> {
                            Refusal.when(
                                    call.operand(1)
                                            .constant()
                                            .filter(text -> text.toString().length() == 1)
                                            .isEmpty(),
                                    flavor.title + " trims a whole string, not any of its characters");
                            return call.fill("TRIM(" + side + " {1} FROM {0})");
                        }));
        table.scalars(Scalar.UPPER, Scalar.LOWER, Scalar.INITCAP)
                .kept("its case tables are not Unicode's current ones");
        table.scalars(Scalar.REPEAT, Scalar.LPAD, Scalar.RPAD).kept("it gives NULL for a long result or an empty fill");
        table.scalars(Scalar.MD5).kept("not every version has it");
        table.scalars(Scalar.REGEXP_LIKE, Scalar.REGEXP_REPLACE, Scalar.REGEXP_EXTRACT)
                .kept("its regular expressions are not RE2's");
        table.scalars(Scalar.JSON_VALUE, Scalar.JSON_QUERY, Scalar.JSON_ARRAY_LENGTH, Scalar.JSON_VALID)
                .kept("it reads and writes JSON in its own way");
    }

    private void times() {
        // YEAR is unsigned, and would make the arithmetic around it unsigned too.
        table.scalar(Scalar.YEAR).natively("CAST(YEAR({0}) AS SIGNED)");
        table.scalars(Scalar.QUARTER, Scalar.MONTH, Scalar.DAY, Scalar.HOUR, Scalar.MINUTE)
                .natively(StandardSql.CALL);
        table.scalar(Scalar.DAY_OF_YEAR).natively("DAYOFYEAR({0})");
        table.scalar(Scalar.ISO_YEAR).natively("(YEARWEEK({0}, 3) DIV 100)");
        table.scalar(Scalar.ISO_WEEK).natively("WEEK({0}, 3)");
        table.scalar(Scalar.ISO_DAY_OF_WEEK).natively("(WEEKDAY({0}) + 1)");
        table.scalar(Scalar.MICROSECONDS).natively("(SECOND({0}) * 1000000 + MICROSECOND({0}))");
        table.scalar(Scalar.DATE_TRUNC)
                .emulated(
                        "the finer fields are taken off",
                        call -> call.fill("CAST(" + truncated((String) StandardSql.constant(call, 1)) + " AS {type})"));
        table.scalar(Scalar.BUCKET)
                .emulated(
                        "the remainder since the origin is taken off",
                        "({0} - INTERVAL ((TIMESTAMPDIFF(MICROSECOND, {2}, {0}) % {1} + {1}) % {1}) MICROSECOND)");
        table.scalar(Scalar.DAYS_BETWEEN).natively("DATEDIFF({0}, {1})");
        table.scalar(Scalar.MICROS_BETWEEN, TIMESTAMP, INSTANT).natively("TIMESTAMPDIFF(MICROSECOND, {1}, {0})");
        table.scalars(Scalar.ADD_MONTHS, Scalar.ADD_DAYS, Scalar.ADD_MICROS)
                .kept("it gives NULL past the year 9999, and does not wrap a time");
        table.scalars(Scalar.FORMAT_TIME, Scalar.PARSE_TIME).kept("its patterns are not strftime's");
        table.scalars(Scalar.TO_LOCAL, Scalar.TO_INSTANT)
                .onlyInUtc(flavor.title + " gives NULL for a zone whose tables were not loaded")
                .natively("{0}");
    }

    private void enums() {
        recent(table.order(Kind.ENUM)).emulated("by the label's place", call -> {
            String place = "FIELD(" + call.operand(0).text() + labels(call) + ")";
            return MySqlErrors.unless(
                    place + " = 0 AND " + call.operand(0).text() + " IS NOT NULL",
                    Fault.INVALID_VALUE,
                    "a value is none of the labels of its enum",
                    "NULLIF(" + place + ", 0)");
        });
        for (Aggregation function : List.of(Aggregation.MIN, Aggregation.MAX)) {
            recent(table.aggregate(function, Kind.ENUM).recomputingFrames())
                    .emulated(
                            "by the label's place",
                            call -> "ELT(" + call.fill(function + "({<0}){over}") + labels(call) + ")");
        }
    }

    private static String labels(FeatureCall call) {
        return String.join("", Each.map(Types.names(call.operand(0).type()), label -> ", " + MySql.string(label)));
    }

    private void casts() {
        table.scalar(Scalar.HEX).natively("HEX({0})");
        for (Kind kind : Kind.PLAIN) {
            table.tryCastTo(kind).kept("a cast that fails gives the nearest value there");
            table.castTo(kind).kept("it reads and writes such values as text in its own way");
        }
        table.castTo(TEXT, BOOLEAN)
                .emulated("spelled out", "CASE {0} WHEN TRUE THEN 'true' WHEN FALSE THEN 'false' END");
        table.castTo(TEXT, INTEGER, BIGINT, DATE)
                .natively(call -> asText(call, call.operand(0).kind() == DATE ? "{0}" : "{0} + 0"));
        table.castTo(TEXT, DECIMAL).natively(call -> {
            int scale = call.operand(0).type().getScale();
            MySqlNumbers.requireScale(scale);
            return asText(call, "CAST({0} AS DECIMAL(38, " + scale + "))");
        });
        table.castTo(DATE, TIMESTAMP).natively("DATE({0})");
        table.castTo(TIMESTAMP, DATE).natively("CAST({0} AS {type})");
        table.castTo(TIME, TIMESTAMP).natively("CAST({0} AS {type})");
    }

    private String asText(FeatureCall call, String template) {
        return call.fill("(CAST(" + template + " AS CHAR) COLLATE " + flavor.collation(call.version()) + ")");
    }

    private CapabilityTable.Builder.Rows recent(CapabilityTable.Builder.Rows rows) {
        return rows.since(flavor.major, flavor.minor);
    }

    private String extreme(Form form, FeatureCall call) {
        Refusal.when(
                call.operands().size() > MAX_EXTREME_OPERANDS,
                flavor.title + " would need too long a text to skip the NULLs of " + form);
        return call.operands().stream()
                .map(operand ->
                        operand.nullable() ? "COALESCE(" + operand.text() + call.fill(", {*})") : operand.text())
                .collect(Collectors.joining(", ", form + "(", ")"));
    }

    private static String truncated(String unit) {
        return switch (unit) {
            case "year" -> "DATE_FORMAT({0}, '%Y-01-01')";
            case "quarter" -> "DATE(DATE_FORMAT({0}, '%Y-01-01')) + INTERVAL (QUARTER({0}) - 1) QUARTER";
            case "month" -> "DATE_FORMAT({0}, '%Y-%m-01')";
            case "week" -> "DATE({0}) - INTERVAL WEEKDAY({0}) DAY";
            case "day" -> "DATE({0})";
            case "hour" -> "DATE_FORMAT({0}, '%Y-%m-%d %H:00:00')";
            case "minute" -> "DATE_FORMAT({0}, '%Y-%m-%d %H:%i:00')";
            case "second" -> "{0} - INTERVAL MICROSECOND({0}) MICROSECOND";
            case "millisecond" -> "{0} - INTERVAL (MICROSECOND({0}) % 1000) MICROSECOND";
            default -> throw new IllegalArgumentException("not a unit of DATE_TRUNC: " + unit);
        };
    }
}
