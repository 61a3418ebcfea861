package dev.mullion.dialects.h2;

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
import dev.mullion.plan.Form;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Values;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.calcite.rel.type.RelDataType;

/** H2, which is also the GENERIC dialect. Text is compared as UTF-8 bytes, so no collation of the database counts. */
public final class H2 extends NamedKind implements Dialect {
    /** The SQLSTATE of each fault, in H2's errors and in those that our SQL signals. */
    private static final Map<String, Fault> FAULTS = Map.of(
            "22012", Fault.DIVISION_BY_ZERO,
            "22001", Fault.OVERFLOW,
            "22003", Fault.OVERFLOW,
            "22004", Fault.OVERFLOW,
            "22018", Fault.INVALID_VALUE,
            "90008", Fault.INVALID_VALUE,
            "90053", Fault.TOO_MANY_ROWS,
            "22M01", Fault.MISFIT);

    // After FAULTS, which building the table reads.
    private static final CapabilityTable CAPABILITIES = H2Capabilities.table();

    public H2() {
        super("H2", CAPABILITIES);
    }

    @Override
    public StoredColumn column(NativeColumn column, ReadOptions options) {
        return H2Columns.read(column, options);
    }

    @Override
    public Optional<String> narrow(Sql.Stored column, Form comparison, List<Sql> others) {
        return H2Columns.narrow(column, comparison, others);
    }

    @Override
    public String typeName(RelDataType type) {
        return nameOf(type);
    }

    @Override
    public String literal(Object value, RelDataType type, Version version) {
        return switch (Carrier.of(type)) {
            case BOOLEAN -> value.toString().toUpperCase(Locale.ROOT);
            case INTEGER -> StandardSql.number(value);
            case BIGINT, DECIMAL -> cast(Values.text(value), type);
            case REAL, DOUBLE -> cast("'" + value + "'", type);
            case TEXT -> text((String) value);
            case BINARY -> "X'" + Values.text(value) + "'";
            case DATE, TIME, TIMESTAMP, INSTANT -> time(value, Kind.of(type));
        };
    }

    @Override
    public String limit(long offset, OptionalLong count, boolean sorted) {
        return (offset > 0 ? " OFFSET " + offset + " ROWS" : "")
                + (count.isPresent() ? " FETCH FIRST " + count.getAsLong() + " ROWS ONLY" : "");
    }

    /** H2 writes a derived table out again with the conditions on it, and cannot read its own comparison of an EXISTS. */
    @Override
    public String asValue(String predicate) {
        return predicate.startsWith("(EXISTS ") ? "CASE WHEN " + predicate + " THEN TRUE ELSE FALSE END" : predicate;
    }

    @Override
    public List<String> sessionSetup(Version version) {
        return List.of("SET TIME ZONE 'UTC'");
    }

    @Override
    public Optional<String> rowEstimateQuery() {
        return Optional.of("SELECT ROW_COUNT_ESTIMATE FROM INFORMATION_SCHEMA.TABLES "
                + "WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? AND TABLE_TYPE = 'BASE TABLE'");
    }

    @Override
    public Optional<Speeds> speeds() {
        return Optional.of(new Speeds(60, 60, 80, 350, 30, 400, 1_000, 2_000, 500));
    }

    @Override
    public Optional<Fault.Found> fault(String sqlState, int vendorCode, String message) {
        String detail = message.split("; SQL statement:| \\[\\w+-\\d+]$", 2)[0];
        return Optional.ofNullable(FAULTS.get(sqlState)).map(fault -> new Fault.Found(fault, detail));
    }

    static String nameOf(RelDataType type) {
        return switch (Carrier.of(type)) {
            case BOOLEAN, INTEGER, BIGINT, REAL, DATE -> Carrier.of(type).name();
            case DECIMAL -> "NUMERIC(" + type.getPrecision() + ", " + type.getScale() + ")";
            case DOUBLE -> "DOUBLE PRECISION";
            case TEXT -> "VARCHAR";
            case BINARY -> "VARBINARY";
            case TIME, TIMESTAMP -> Kind.of(type) + "(6)";
            case INSTANT -> "TIMESTAMP(6) WITH TIME ZONE";
        };
    }

    static String castTo(String value, RelDataType type) {
        return "CAST(" + value + " AS " + nameOf(type) + ")";
    }

    static String text(String value) {
        return "'" + value.replace("'", "''") + "'";
    }

    /** An expression that raises the fault, with a message that is itself an expression. */
    static String signal(Fault fault, String message) {
        String state = FAULTS.keySet().stream()
                .filter(each -> FAULTS.get(each) == fault)
                .min(Comparator.naturalOrder())
                .orElseThrow();
        return "SIGNAL('" + state + "', " + message + ")";
    }

    static String time(Object value, Kind kind) {
        Refusal.when(Values.isInfinite(value), "H2 has no infinite dates");
        // Java puts a plus before a year of five digits.
        String text = Values.text(value).replace("+", "");
        return kind == Kind.INSTANT ? "TIMESTAMP WITH TIME ZONE '" + text + "+00:00'" : kind + " '" + text + "'";
    }
}
