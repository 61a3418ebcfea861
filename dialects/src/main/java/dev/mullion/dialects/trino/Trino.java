package dev.mullion.dialects.trino;

import dev.mullion.dialects.capability.CapabilityTable;
import dev.mullion.dialects.capability.Dialect;
import dev.mullion.dialects.capability.Fault;
import dev.mullion.dialects.capability.NamedKind;
import dev.mullion.dialects.capability.NativeColumn;
import dev.mullion.dialects.capability.ReadOptions;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.dialects.capability.Sql;
import dev.mullion.dialects.capability.StoredColumn;
import dev.mullion.dialects.capability.Version;
import dev.mullion.dialects.standard.IndexConditions;
import dev.mullion.dialects.standard.NarrowRanges;
import dev.mullion.dialects.standard.StandardSql;
import dev.mullion.plan.Form;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;

/** Trino, as a source and as the cluster. The tests run version 434. */
public final class Trino extends NamedKind implements Dialect {
    private static final CapabilityTable TABLE = TrinoCapabilities.table();

    /** Its default {@code query.max-length}. */
    private static final int LONGEST_STATEMENT = 1_000_000;

    private final Optional<String> catalog;

    /** For the tables of a connection's own catalog. */
    public Trino() {
        this(Optional.empty());
    }

    private Trino(Optional<String> catalog) {
        super("Trino", TABLE);
        this.catalog = catalog;
    }

    /** The dialect that names its tables in this catalog. */
    public Trino in(String name) {
        return new Trino(Optional.of(name));
    }

    /** A FROM item whose rows a catalog's database computes from a query in its own SQL. */
    public String passThrough(String name, String query) {
        return "TABLE(" + quote(name) + ".system.query(query => " + string(query) + "))";
    }

    @Override
    public StoredColumn column(NativeColumn column, ReadOptions options) {
        StoredColumn natural = TrinoColumns.read(column);
        return NarrowRanges.declared(this, natural, options);
    }

    @Override
    public String typeName(RelDataType type) {
        return switch (Carrier.of(type)) {
            case BOOLEAN -> "boolean";
            case INTEGER -> "integer";
            case BIGINT -> "bigint";
            case DECIMAL -> "decimal(" + type.getPrecision() + ", " + type.getScale() + ")";
            case REAL -> "real";
            case DOUBLE -> "double";
            case TEXT -> "varchar";
            case BINARY -> "varbinary";
            case DATE -> "date";
            case TIME -> "time(6)";
            case TIMESTAMP -> "timestamp(6)";
            case INSTANT -> "timestamp(6) with time zone";
        };
    }

    @Override
    public String literal(Object value, RelDataType type, Version version) {
        Kind kind = Kind.of(type);
        return switch (kind.carrier()) {
            case BOOLEAN -> value.toString().toUpperCase(Locale.ROOT);
            case INTEGER -> StandardSql.number(value);
            case DECIMAL -> "DECIMAL '" + decimal((BigDecimal) value) + "'";
            case BIGINT, REAL, DOUBLE -> kind + " '" + Values.text(value) + "'";
            case TEXT -> string((String) value);
            case BINARY -> "X'" + HexFormat.of().formatHex((byte[]) value) + "'";
            case DATE -> "DATE '" + day(value) + "'";
            case TIME -> "TIME '" + sixDigits(Values.text(value)) + "'";
            case TIMESTAMP -> "TIMESTAMP '" + sixDigits(day(value)) + "'";
            case INSTANT -> "TIMESTAMP '" + sixDigits(day(value)) + " UTC'";
        };
    }

    @Override
    public String tableName(String schema, String table) {
        return catalog.map(name -> quote(name) + ".").orElse("") + Dialect.super.tableName(schema, table);
    }

    @Override
    public String limit(long offset, OptionalLong count, boolean sorted) {
        long most = sorted ? Integer.MAX_VALUE : Long.MAX_VALUE;
        Refusal.when(
                count.isPresent() && count.getAsLong() > most - offset,
                "Trino takes no limit and offset that add up to more than " + most + " here");
        return (offset > 0 ? " OFFSET " + offset : "") + (count.isPresent() ? " LIMIT " + count.getAsLong() : "");
    }

    /** A double is compared by its bits, which no connector can use to skip data. Only these never hold for NaN. */
    @Override
    public Optional<String> narrowCondition(Sql.Stored column, Form comparison, List<Sql> others) {
        boolean helps = Kind.of(column.column().column().type()) == Kind.DOUBLE
                && (comparison == Form.LESS || comparison == Form.LESS_OR_EQUAL)
                && others.get(0)
                        .constant()
                        .filter(value -> value instanceof Double number && Double.isFinite(number))
                        .isPresent();
        return helps
                ? Optional.of(IndexConditions.compare(
                        column.reference(), comparison, List.of(others.get(0).text())))
                : Optional.empty();
    }

    @Override
    public Optional<String> objectionTo(RelNode operator) {
        return TrinoSubqueries.objectionTo(operator);
    }

    @Override
    public Optional<String> objectionToStatement(String statement) {
        return statement.length() > LONGEST_STATEMENT
                ? Optional.of("Trino takes no statement of more than " + LONGEST_STATEMENT + " characters")
                : Optional.empty();
    }

    @Override
    public Optional<Fault.Found> fault(String sqlState, int vendorCode, String message) {
        return TrinoErrors.fault(vendorCode, message);
    }

    static String string(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    /** To simplify a comparison it rounds the constant to the other side's scale and back, and fails on a carry. */
    private static String decimal(BigDecimal value) {
        Refusal.when(
                value.setScale(0, RoundingMode.HALF_UP).precision() + value.scale() > Types.MAX_PRECISION
                        && value.abs().compareTo(BigDecimal.ONE) > 0,
                "Trino fails on a constant that would round up to more than 38 digits");
        return value.toPlainString();
    }

    private static String day(Object value) {
        String text = Values.text(value);
        Refusal.when(!text.matches("\\d{4}-.*"), "Trino is sent no time outside the years 0 to 9999");
        return text;
    }

    /** A literal has as many digits as it is written with, and a time's fraction is found by its place in the text. */
    private static String sixDigits(String time) {
        return time.contains(".") ? time : time + ".000000";
    }
}
