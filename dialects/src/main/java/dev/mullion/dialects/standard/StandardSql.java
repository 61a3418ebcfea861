package dev.mullion.dialects.standard;

import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import dev.mullion.dialects.capability.CapabilityTable;
import dev.mullion.dialects.capability.Clause;
import dev.mullion.dialects.capability.FeatureCall;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.dialects.capability.Spelling;
import dev.mullion.dialects.capability.Sql;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.Values;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.calcite.rel.type.RelDataType;

/** The rows of a capability table that are spelled as the SQL standard spells them. */
public final class StandardSql {
    /** From YEAR to MICROSECONDS. */
    private static final Set<Scalar> FIELDS = EnumSet.range(Scalar.YEAR, Scalar.MICROSECONDS);

    private StandardSql() {}

    /** Filters, joins, grouping, sorting and the usual subqueries. */
    public static void statements(CapabilityTable.Builder table) {
        table.clauses(Clause.FILTER, Clause.JOIN, Clause.GROUP_BY, Clause.SORT, Clause.LIMIT)
                .natively();
        table.clauses(Clause.NON_ASCII_CONSTANT, Clause.DISTINCT_AGGREGATE, Clause.UNION_ALL)
                .natively();
        table.clauses(Clause.EXISTS_SUBQUERY, Clause.IN_SUBQUERY, Clause.SUBQUERY_IN_OUTER_JOIN)
                .natively();
        table.clauses(Clause.SINGLE_ROW_SUBQUERY, Clause.SCALAR_SUBQUERY).natively();
        table.aggregate(Aggregation.COUNT_ROWS).natively("COUNT(*){over}");
        table.aggregate(Aggregation.COUNT).natively("COUNT({distinct}{0}){over}");
    }

    /** The functions that give a row's place, or another row's value. */
    public static void windowFunctions(CapabilityTable.Builder table) {
        table.windows(Aggregation.ranks()).natively("{name}({*}){over}");
        table.windows(Aggregation.picks()).natively("{name}({*}){over}");
    }

    /** What SQL Server and Db2 have alike: sums that must be widened, and doubles that only groups may add. */
    public static void narrowSums(CapabilityTable.Builder table, Function<String, Spelling> framed) {
        table.aggregate(Aggregation.SUM, Kind.INTEGER, Kind.BIGINT)
                .emulated(
                        "widened first, or it overflows at the argument's width",
                        framed.apply("SUM({distinct}CAST({0} AS {type})){over}"));
        table.groups(Aggregation.SUM, Aggregation.AVG).of(Kind.DOUBLE).natively("{name}({distinct}{0})");
        table.windows(Aggregation.SUM, Aggregation.AVG)
                .of(Kind.DOUBLE)
                .kept("it may subtract running totals, which loses small values beside large ones");
    }

    /** The spellings that need no word of a dialect's own. */
    public static final String CALL = "{name}({*})";

    public static final String OPERATION = "({0} {op} {1})";
    public static final String CAST = "CAST({0} AS {type})";

    /**
     * The fields of a time.
     *
     * @param template has {@code %s} for a field's name
     * @param names the dialect's, with spaces between, of {@link #FIELDS} in their order; {@code -} for one that is written otherwise
     */
    public static void timeFields(CapabilityTable.Builder table, String template, String names) {
        Streams.forEachPair(FIELDS.stream(), Splitter.on(' ').splitToStream(names), (field, name) -> {
            if (!name.equals("-")) {
                table.scalar(field).natively(template.formatted(name));
            }
        });
    }

    /** A number's text, safe beside an operator. */
    public static String number(Object value) {
        String text = Values.text(value);
        return text.startsWith("-") ? "(" + text + ")" : text;
    }

    /** The least number that has more whole digits than the type. */
    public static String limitOf(RelDataType decimal) {
        return BigDecimal.TEN.pow(Types.wholeDigits(decimal)).toPlainString();
    }

    /** The operands, joined by {@code ||}. */
    public static String concatenation(FeatureCall call) {
        return call.operands().stream().map(Sql::text).collect(Collectors.joining(" || ", "(", ")"));
    }

    /** Whether the operand is a constant, of so much or more. */
    public static boolean isAtLeast(FeatureCall call, int operand, int least) {
        return call.operand(operand)
                .constant()
                .filter(value -> ((Number) value).longValue() >= least)
                .isPresent();
    }

    /** A position or length in text, which the database would count differently if it could be under the least. */
    public static int counted(String database, FeatureCall call, int operand, int least) {
        Refusal.when(
                !isAtLeast(call, operand, least),
                database + " counts differently unless the number is a constant of " + least + " or more");
        return (Integer) constant(call, operand);
    }

    /** The operand's value, which binding has made a constant. */
    public static Object constant(FeatureCall call, int operand) {
        return call.operand(operand).constant().orElseThrow(() -> new Refusal("it takes only a constant there"));
    }
}
