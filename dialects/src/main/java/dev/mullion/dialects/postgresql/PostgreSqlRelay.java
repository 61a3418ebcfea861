package dev.mullion.dialects.postgresql;

import dev.mullion.dialects.capability.ClusterRelay;
import dev.mullion.dialects.capability.Dialect;
import dev.mullion.dialects.capability.Fault;
import dev.mullion.dialects.capability.SqlTable;
import dev.mullion.dialects.standard.CheckedReads;
import dev.mullion.plan.Scan;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Kind;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;

/** PostgreSQL, as Trino's connector reads it. */
public record PostgreSqlRelay(PostgreSql own) implements ClusterRelay {
    private static final Set<String> PLAIN_TEXT = Set.of("text", "varchar", "bpchar", "json", "jsonb", "uuid");

    @Override
    public Set<String> connectors() {
        return Set.of("postgresql");
    }

    @Override
    public Dialect dialect() {
        return own;
    }

    @Override
    public List<Need> needs(Optional<String> database) {
        return List.of(
                new Need(
                        database.map(name -> "current_database() = " + PostgreSql.string(name))
                                .orElse("TRUE"),
                        _operator -> true,
                        "is connected to another database than the source"),
                new Need(
                        "current_setting('extra_float_digits')::integer > 0",
                        _operator -> true,
                        "rounds floating-point values; give its login extra_float_digits = 3"),
                new Need(
                        "current_setting('TimeZone') IN ('UTC', 'Etc/UTC', 'GMT') AND current_setting('IntervalStyle') = 'postgres'",
                        PostgreSqlRelay::writesOtherTypesAsText,
                        "may write times inside other types differently; run Trino in UTC, with the default IntervalStyle"));
    }

    /** The connector learns a precision only from a cast. */
    @Override
    public String send(String column, RelDataType type) {
        return switch (Carrier.of(type)) {
            case BOOLEAN, INTEGER, BIGINT, DECIMAL, REAL, DOUBLE, BINARY -> cast(column, own.typeName(type));
            case TEXT -> cast(PostgreSqlRichTypes.asText(column, type), "text");
            case TIME -> cast(column, "time(6)");
            case DATE -> inUsualYears(column, "date");
            case TIMESTAMP -> inUsualYears(column, "timestamp(6)");
            case INSTANT -> inUsualYears("(" + column + " AT TIME ZONE 'UTC')", "timestamp(6)");
        };
    }

    @Override
    public String receive(String column, RelDataType type) {
        return Kind.of(type) == Kind.INSTANT ? "with_timezone(" + column + ", 'UTC')" : column;
    }

    /** The connector passes on the server's message, but not its SQLSTATE. */
    public static Optional<Fault.Found> fault(String message) {
        int start = message.indexOf("ERROR: ");
        if (start < 0) {
            return Optional.empty();
        }
        String own = message.substring(start);
        String state;
        if (own.contains(PostgreSqlCapabilities.INVALID)
                || own.contains(CheckedReads.MARK)
                || own.matches("(?s)ERROR: (cannot take|input is out of range|negative|a negative|zero raised).*")) {
            state = "22023";
        } else if (own.startsWith("ERROR: division by zero")) {
            state = "22012";
        } else if (own.startsWith("ERROR: more than one row")) {
            state = "21000";
        } else {
            state = own.matches("(?s)[^\\n]*(out of range|field overflow).*") ? "22003" : "";
        }
        return PostgreSql.fault(state, own);
    }

    /** Trino has no infinite times, and its connector would read one as some other time. */
    private static String inUsualYears(String value, String type) {
        String refusal = PostgreSql.string(
                        PostgreSqlCapabilities.INVALID + "the cluster takes only times in the years 1 to 9999, not ")
                + " || " + value + "::text || '; SET executor = ''local'' to read it'";
        return cast(
                "CASE WHEN " + value + " < '0001-01-01' OR " + value + " >= '10000-01-01' THEN " + cast(refusal, type)
                        + " ELSE " + value + " END",
                type);
    }

    private static boolean writesOtherTypesAsText(RelNode operator) {
        return operator instanceof Scan scan
                && scan.indexes().stream()
                        .map(((SqlTable) scan.table()).stored()::get)
                        .anyMatch(stored -> Carrier.of(stored.column().type()) == Carrier.TEXT
                                && !PLAIN_TEXT.contains(stored.origin().typeName()));
    }

    private static String cast(String value, String type) {
        return "CAST(" + value + " AS " + type + ")";
    }
}
