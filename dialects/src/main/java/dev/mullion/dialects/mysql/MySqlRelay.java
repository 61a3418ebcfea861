package dev.mullion.dialects.mysql;

import dev.mullion.dialects.capability.ClusterRelay;
import dev.mullion.dialects.capability.Dialect;
import dev.mullion.dialects.capability.Fault;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.GroupCall;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.Scan;
import dev.mullion.plan.SortKey;
import dev.mullion.plan.Subquery;
import dev.mullion.plan.Windowing;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.type.RelDataType;

/**
 * MySQL or MariaDB, as Trino's connectors read them. Text and times travel as bytes, so that Trino cannot send back a
 * condition or a grouping on them, which the server would decide by rules of its own.
 */
public record MySqlRelay(MySql own) implements ClusterRelay {
    private static final String VARIABLES = "; add sessionVariables=";
    private static final String TO_URL = " to its connection-url";

    @Override
    public Set<String> connectors() {
        return Set.of("mysql", "mariadb");
    }

    @Override
    public Dialect dialect() {
        return own.collatingLiterals();
    }

    @Override
    public List<Need> needs(Optional<String> database) {
        return List.of(
                new Need(
                        "@@character_set_client = 'utf8mb4' AND @@character_set_connection = 'utf8mb4'",
                        _operator -> true,
                        "does not send its statements in utf8mb4"),
                new Need(
                        "@@sql_mode NOT REGEXP 'NO_BACKSLASH|PAD_CHAR|HIGH_NOT|EMPTY_STRING|ORACLE' AND NOT @@sql_auto_is_null",
                        _operator -> true,
                        "has a sql_mode that changes what a statement means" + VARIABLES + "sql_mode=''" + TO_URL),
                new Need(
                        "@@time_zone IN ('UTC', 'Etc/UTC', '+00:00') OR (@@time_zone = 'SYSTEM' AND @@system_time_zone = 'UTC')",
                        operator -> operator instanceof Scan
                                && Plans.columnTypes(operator).contains(Types.INSTANT),
                        "would read a TIMESTAMP in a zone other than UTC; run Trino in UTC"),
                new Need(
                        "@@div_precision_increment = 30",
                        MySqlRelay::divides,
                        "gives a quotient or an average too few decimals" + VARIABLES + "div_precision_increment=30"
                                + TO_URL),
                new Need(
                        "@@max_sort_length >= 262144",
                        MySqlRelay::sortsText,
                        "sorts and groups by only the start of a long text" + VARIABLES
                                + "max_sort_length=262144,sort_buffer_size=8388608" + TO_URL),
                new Need(
                        "@@optimizer_switch NOT LIKE '%subquery_cache=on%'",
                        operator -> !Subquery.within(operator).isEmpty()
                                || (operator instanceof Join join
                                        && !join.getJoinType().projectsRight()),
                        "would give 'X' a subquery's answer for 'x'" + VARIABLES
                                + "optimizer_switch='subquery_cache=off'" + TO_URL));
    }

    @Override
    public String send(String column, RelDataType type) {
        String cast = "CAST(" + column + " AS " + own.typeName(type) + ")";
        return switch (Carrier.of(type)) {
            case BOOLEAN, INTEGER, BIGINT, DECIMAL, BINARY -> cast;
            case REAL, DOUBLE -> "(" + column + " + 0E0)";
            case TEXT -> "CAST(" + column + " AS BINARY)";
            case DATE, TIME, TIMESTAMP, INSTANT -> "CAST(" + cast + " AS BINARY)";
        };
    }

    @Override
    public String receive(String column, RelDataType type) {
        return switch (Carrier.of(type)) {
            case BOOLEAN, INTEGER, BIGINT, DECIMAL, BINARY, REAL, DOUBLE -> column;
            case TEXT, DATE, TIME, TIMESTAMP -> "from_utf8(" + column + ")";
            case INSTANT -> "from_utf8(" + column + ") || ' UTC'";
        };
    }

    /** The connector passes on the server's message, but not its error number. */
    public static Optional<Fault.Found> fault(String message) {
        if (message.contains("Subquery returns more than 1 row")) {
            return MySqlErrors.fault(MySqlErrors.TOO_MANY_ROWS, message);
        }
        return MySqlErrors.fault(
                message.contains("value is out of range") ? MySqlErrors.OUT_OF_RANGE : MySqlErrors.WRONG_VALUE,
                message);
    }

    private static boolean divides(RelNode operator) {
        Stream<Aggregation> functions = operator instanceof Grouping grouping
                ? grouping.calls().stream().map(GroupCall::function)
                : operator instanceof Windowing window ? Stream.of(window.call().function()) : Stream.empty();
        return functions.anyMatch(Aggregation.AVG::equals)
                || Plans.parts(operator)
                        .anyMatch(
                                part -> Expressions.is(part, Scalar.DIVIDE) && Kind.of(part.getType()) == Kind.DECIMAL);
    }

    private static boolean sortsText(RelNode operator) {
        List<Integer> keys;
        if (operator instanceof Grouping grouping) {
            keys = grouping.keys();
        } else if (operator instanceof Windowing window) {
            keys = window.call().keys().asList();
        } else if (operator instanceof Ordering ordering) {
            keys = Each.map(ordering.keys(), SortKey::column);
        } else {
            return false;
        }
        List<RelDataType> types = Plans.columnTypes(operator.getInput(0));
        return keys.stream()
                .map(key -> Kind.of(types.get(key)))
                .anyMatch(kind -> kind.carrier() == Carrier.TEXT || kind == Kind.BINARY);
    }
}
