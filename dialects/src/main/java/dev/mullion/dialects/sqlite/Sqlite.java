package dev.mullion.dialects.sqlite;

import dev.mullion.dialects.capability.CapabilityTable;
import dev.mullion.dialects.capability.Dialect;
import dev.mullion.dialects.capability.Fault;
import dev.mullion.dialects.capability.NamedKind;
import dev.mullion.dialects.capability.NativeColumn;
import dev.mullion.dialects.capability.ReadOptions;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.dialects.capability.Speeds;
import dev.mullion.dialects.capability.Sql;
import dev.mullion.dialects.capability.StoredColumn;
import dev.mullion.dialects.capability.Version;
import dev.mullion.dialects.standard.StandardSql;
import dev.mullion.plan.Each;
import dev.mullion.plan.Form;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Values;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;

/**
 * SQLite. It has no decimals, times or arithmetic errors, so its SQL calls Java functions that the connector registers
 * on each connection. Inside a statement a decimal is bytes that sort as the number does, a date is a count of days, and
 * the other times are microseconds; SQLite's own comparison, grouping and framing are then exact.
 */
public final class Sqlite extends NamedKind implements Dialect {
    /** Starts the name of every function that the connector must register. */
    public static final String FUNCTION_PREFIX = "MULLION_";

    /** The collation that the connector must register. SQLite's own BINARY is another order in a UTF-16 database. */
    public static final String CODE_POINT_COLLATION = "MULLION_TEXT";

    private static final String FAULT_MARK = "mullion fault ";
    private static final Pattern FAULT = Pattern.compile("\\(" + FAULT_MARK + "([A-Z_]+): (.*)\\)", Pattern.DOTALL);
    private static final CapabilityTable CAPABILITIES = SqliteCapabilities.table();

    /** What the connector says of a column, in words in {@link NativeColumn#collation}, which SQL cannot ask for. */
    public enum Trait {
        /** The database's text is UTF-8, whose bytes sort by code point. */
        UTF8,
        /** SQLite checks the type: the column is a row id, or in a STRICT table. */
        ENFORCED,
        /** The type is that of the column's first values. */
        SAMPLED,
        /** It is a column of a query, whose declared type says nothing of its affinity. */
        QUERIED,
        /** An index starts with it, under this collation. */
        NOCASE,
        RTRIM
    }

    /** The message by which a registered function reports a fault. */
    public static String message(Fault.Found found) {
        return FAULT_MARK + found.fault() + ": " + found.detail();
    }

    public Sqlite() {
        super("SQLite", CAPABILITIES);
    }

    @Override
    public StoredColumn column(NativeColumn column, ReadOptions options) {
        return new SqliteColumn(column).stored(options);
    }

    /** Only here: under NOT, a test of the stored value would let a misfit's row through unread. */
    @Override
    public Optional<String> narrowCondition(Sql.Stored column, Form comparison, List<Sql> others) {
        return SqliteNarrowing.of(column, comparison, others);
    }

    @Override
    public boolean looksUp(StoredColumn key) {
        return !(key.read() instanceof SqliteColumn.CheckedRead) || SqliteNarrowing.isStoredAsRead(key);
    }

    @Override
    public String typeName(RelDataType type) {
        return switch (Carrier.of(type)) {
            case BOOLEAN, INTEGER, BIGINT, DATE, TIME, TIMESTAMP, INSTANT -> "INTEGER";
            case REAL, DOUBLE -> "REAL";
            case DECIMAL, BINARY -> "BLOB";
            case TEXT -> "TEXT";
        };
    }

    @Override
    public String literal(Object value, RelDataType type, Version version) {
        Kind kind = Kind.of(type);
        return switch (kind.carrier()) {
            case BOOLEAN -> value.equals(true) ? "1" : "0";
            case INTEGER, BIGINT -> StandardSql.number(value);
            // Not every SQLite build reads a number as the nearest double.
            case REAL, DOUBLE -> constant(Kind.DOUBLE, ((Number) value).doubleValue());
            case DECIMAL, TIME -> constant(kind, value);
            case DATE, TIMESTAMP, INSTANT -> {
                Refusal.when(
                        !Values.text(value).matches("\\d{4}-.*"),
                        "SQLite is not sent a time outside the years 0 to 9999");
                yield constant(kind == Kind.DATE ? kind : Kind.TIMESTAMP, value);
            }
            case TEXT -> text((String) value);
            case BINARY -> "x'" + Values.text(value) + "'";
        };
    }

    @Override
    public String nullLiteral(RelDataType type) {
        return "NULL";
    }

    @Override
    public String limit(long offset, OptionalLong count, boolean sorted) {
        return " LIMIT " + count.orElse(-1) + (offset > 0 ? " OFFSET " + offset : "");
    }

    @Override
    public String rows(List<List<String>> rows, List<String> names) {
        String renamed = String.join(
                ", ", Each.index(names.size(), index -> "column" + (index + 1) + " AS " + names.get(index)));
        return rows.stream()
                .map(row -> "(" + String.join(", ", row) + ")")
                .collect(Collectors.joining(", ", "SELECT " + renamed + " FROM (VALUES ", ")"));
    }

    @Override
    public Optional<String> rowEstimateQuery() {
        return Optional.of(
                "SELECT CAST(stat AS INTEGER) FROM sqlite_stat1 WHERE ?1 = 'main' AND tbl = ?2 ORDER BY 1 DESC");
    }

    @Override
    public boolean countsUnanalysed() {
        return true;
    }

    @Override
    public Optional<Speeds> speeds() {
        return Optional.of(new Speeds(200, 150, 60, 700, 40, 600, 900, 2_500, 300));
    }

    @Override
    public Optional<Fault.Found> fault(String sqlState, int vendorCode, String message) {
        Matcher ours = FAULT.matcher(message);
        if (ours.find()) {
            return Stream.of(Fault.values())
                    .filter(fault -> fault.name().equals(ours.group(1)))
                    .map(fault -> new Fault.Found(fault, ours.group(2)))
                    .findFirst();
        }
        return message.endsWith("(integer overflow)")
                ? Optional.of(new Fault.Found(Fault.OVERFLOW, "the result does not fit BIGINT"))
                : Optional.empty();
    }

    /** The kind that a stored value is checked as. The text of a type with parts or labels is taken as it is. */
    public static Kind readAs(RelDataType type) {
        Kind kind = Kind.of(type);
        return kind.isRich() && kind != Kind.UUID && kind != Kind.INET && kind != Kind.INTERVAL ? Kind.TEXT : kind;
    }

    /** A NUL would end the statement. */
    static String text(String value) {
        String quoted = "'" + value.replace("'", "''") + "'";
        return value.contains("\0") ? "(" + quoted.replace("\0", "' || char(0) || '") + ")" : quoted;
    }

    private static String constant(Kind kind, Object value) {
        return FUNCTION_PREFIX + kind + "('" + Values.text(value) + "')";
    }
}
