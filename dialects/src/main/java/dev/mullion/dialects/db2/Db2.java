package dev.mullion.dialects.db2;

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
import dev.mullion.plan.Each;
import dev.mullion.plan.Form;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.Values;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.type.RelDataType;

/**
 * Db2 for Linux, UNIX and Windows, from 11.1, with a Unicode database. The project's
 * tests do not run on one. A boolean is held as a SMALLINT, which every fix pack takes wherever a value may stand.
 */
public final class Db2 extends NamedKind implements Dialect {
    static final int MAX_DIGITS = 31;

    private static final CapabilityTable CAPABILITIES = Db2Capabilities.table();
    private static final int MICROSECOND_DIGITS = 6;
    private static final int MAX_CONSTANT_BYTES = 16_336;

    /** What Db2 can compile depends on its statement heap, so these two are cautious choices and not its own limits. */
    private static final int LONGEST_LIST = 2_000;

    private static final int MAX_STATEMENT_BYTES = 1_000_000;

    private static final Map<String, Fault> FAULTS = Map.of(
            "22012",
            Fault.DIVISION_BY_ZERO,
            "22003",
            Fault.OVERFLOW,
            "22008",
            Fault.OVERFLOW,
            "21000",
            Fault.TOO_MANY_ROWS,
            "70002",
            Fault.MISFIT);

    public Db2() {
        super("Db2", CAPABILITIES);
    }

    @Override
    public boolean isVerified() {
        return false;
    }

    /** Db2 for z/OS and for i have other names, and other rules for decimals. */
    @Override
    public boolean recognizes(String product, String productVersion) {
        return product.startsWith("DB2/");
    }

    @Override
    public StoredColumn column(NativeColumn column, ReadOptions options) {
        StoredColumn stored = NarrowRanges.declared(this, asBase(withinADay(natural(column), options)), options);
        Kind kind = Kind.of(stored.column().type());
        return stored.fetchedAs(value -> fetched(stored.fetched().apply(value), kind));
    }

    /** What is equal by code point is equal under any collation. */
    @Override
    public Optional<String> narrow(Sql.Stored column, Form comparison, List<Sql> others) {
        NativeColumn origin = column.column().origin();
        boolean text = origin.jdbcType() != java.sql.Types.DISTINCT
                && origin.typeName().matches("(?i)(VAR)?CHAR(ACTER)?");
        return text && IndexConditions.isEquality(comparison)
                ? Optional.of(IndexConditions.compare(column.reference(), comparison, Each.map(others, Sql::text)))
                : Optional.empty();
    }

    /** A decimal stops at 31 digits, so a value that needs more is an overflow there. */
    @Override
    public String typeName(RelDataType type) {
        return switch (Carrier.of(type)) {
            case BOOLEAN -> "SMALLINT";
            case INTEGER, BIGINT, REAL, DOUBLE, DATE, TIME -> Kind.of(type).name();
            case DECIMAL -> {
                Db2Capabilities.DECIMALS.require(type.getScale());
                yield "DECIMAL(" + Math.min(MAX_DIGITS, type.getPrecision()) + ", " + type.getScale() + ")";
            }
            // Only NULL is cast to these, and what stands beside it gives the length.
            case TEXT -> "VARCHAR(1)";
            case BINARY -> "VARBINARY(1)";
            case TIMESTAMP -> "TIMESTAMP(6)";
            case INSTANT -> throw new Refusal("Db2 has no timestamp with a time zone");
        };
    }

    @Override
    public String literal(Object value, RelDataType type, Version version) {
        return switch (Carrier.of(type)) {
            case BOOLEAN -> cast(value.equals(true) ? "1" : "0", type);
            case INTEGER -> (Integer) value < 0 ? cast(value.toString(), type) : value.toString();
            case BIGINT -> cast(value.toString(), type);
            case DECIMAL -> {
                // A constant's leading zero counts as a digit.
                Db2Capabilities.DECIMALS.require(
                        Values.text(value).replaceAll("\\D", "").length());
                yield cast(Values.text(value), type);
            }
            case REAL, DOUBLE -> cast(NarrowRanges.floating(this, (Number) value), type);
            case TEXT -> {
                requireShort(((String) value).getBytes(StandardCharsets.UTF_8));
                yield "'" + ((String) value).replace("'", "''") + "'";
            }
            case BINARY -> {
                requireShort((byte[]) value);
                yield "BX'" + Values.text(value) + "'";
            }
            case TIME -> {
                Refusal.when(Values.text(value).contains("."), "Db2's TIME has no fraction of a second");
                yield cast("'" + Values.text(value) + "'", type);
            }
            case DATE, TIMESTAMP, INSTANT -> cast("'" + NarrowRanges.time(this, value) + "'", type);
        };
    }

    @Override
    public NullOrder nullOrder() {
        return NullOrder.HIGHEST;
    }

    @Override
    public String limit(long offset, OptionalLong count, boolean sorted) {
        Refusal.when(count.orElse(1) == 0, "Db2 is not sent a limit of no rows");
        return (offset > 0 ? " OFFSET " + offset + " ROWS" : "")
                + (count.isPresent() ? " FETCH FIRST " + count.getAsLong() + " ROWS ONLY" : "");
    }

    @Override
    public String asValue(String predicate) {
        return "CAST(CASE WHEN " + predicate + " THEN 1 WHEN NOT " + predicate + " THEN 0 END AS SMALLINT)";
    }

    @Override
    public String asPredicate(String value) {
        return "(" + value + " = 1)";
    }

    @Override
    public String output(Sql value) {
        return fetched(value.text(), value.kind());
    }

    @Override
    public int longestList() {
        return LONGEST_LIST;
    }

    @Override
    public Optional<String> objectionToStatement(String statement) {
        return statement.getBytes(StandardCharsets.UTF_8).length > MAX_STATEMENT_BYTES
                ? Optional.of("Db2 is not sent a statement of more than " + MAX_STATEMENT_BYTES + " bytes")
                : Optional.empty();
    }

    /** Db2 has no collation of a column. In its place, this gives a distinct type's base as a cast spells it. */
    @Override
    public Optional<String> columnQuery(Version version) {
        return Optional.of("""
        SELECT c.COLNAME, t.SOURCENAME || CASE
          WHEN t.SOURCENAME = 'DECIMAL' THEN '(' || t.LENGTH || ', ' || t.SCALE || ')'
          WHEN t.SOURCENAME = 'TIMESTAMP' THEN '(' || t.SCALE || ')'
          WHEN t.SOURCENAME LIKE '%CHAR%' OR t.SOURCENAME LIKE '%GRAPHIC' OR t.SOURCENAME LIKE '%BINARY'
            OR t.SOURCENAME LIKE '%LOB' THEN '(' || t.LENGTH || ')'
          ELSE '' END, t.SOURCENAME
        FROM SYSCAT.COLUMNS c JOIN SYSCAT.DATATYPES t ON t.TYPESCHEMA = c.TYPESCHEMA AND t.TYPENAME = c.TYPENAME
        WHERE c.TABSCHEMA = ? AND c.TABNAME = ? AND t.METATYPE = 'T'""");
    }

    @Override
    public Optional<String> rowEstimateQuery() {
        return Optional.of("SELECT CARD FROM SYSCAT.TABLES WHERE TABSCHEMA = ? AND TABNAME = ?");
    }

    @Override
    public Optional<Fault.Found> fault(String sqlState, int vendorCode, String message) {
        return Optional.ofNullable(FAULTS.get(sqlState)).map(fault -> new Fault.Found(fault, message));
    }

    /** Even asked for text, IBM's driver moves a time that the JVM's zone or its old calendar skips. */
    private static String fetched(String value, Kind kind) {
        if (kind == Kind.DATE) {
            return "TO_CHAR(" + value + ", 'YYYY-MM-DD')";
        }
        return kind == Kind.TIMESTAMP ? "TO_CHAR(" + value + ", 'YYYY-MM-DD HH24:MI:SS.FF6')" : value;
    }

    /** A distinct type takes no function or comparison until it is cast to the type that it is made of. */
    private static StoredColumn asBase(StoredColumn column) {
        NativeColumn origin = column.origin();
        if (origin.jdbcType() != java.sql.Types.DISTINCT) {
            return column;
        }
        UnaryOperator<String> base = value -> "CAST(" + value + " AS " + origin.collation() + ")";
        return column.readAs(base.andThen(column.read())::apply).fetchedAs(base.andThen(column.fetched())::apply);
    }

    /** Db2's TIME can be 24:00:00, which is a misfit. */
    private static StoredColumn withinADay(StoredColumn stored, ReadOptions options) {
        if (Kind.of(stored.column().type()) != Kind.TIME) {
            return stored;
        }
        String misfit =
                options.misfitAsNull() ? "NULL" : "RAISE_ERROR('70002', 'a TIME of 24:00:00 is not a time of day')";
        return stored.readAs(value -> "CASE WHEN HOUR(" + value + ") = 24 THEN " + misfit + " ELSE " + value + " END");
    }

    private StoredColumn natural(NativeColumn column) {
        String name = column.typeName().toUpperCase(Locale.ROOT);
        if (name.endsWith("FOR BIT DATA") || name.equals("BINARY")) {
            return StoredColumn.of(column, Types.BINARY).readAs(value -> "VARBINARY(" + value + ")");
        }
        return switch (name) {
            case "BOOLEAN" -> converted(column, Types.BOOLEAN);
            case "SMALLINT" -> converted(column, Types.INTEGER).comparedAs(UnaryOperator.identity());
            case "INTEGER", "BIGINT", "REAL", "DOUBLE", "DATE", "TIME" ->
                StoredColumn.of(column, Types.of(Kind.valueOf(name)));
            case "DECIMAL", "NUMERIC" -> StoredColumn.of(column, Types.decimal(column.precision(), column.scale()));
            // This cast cuts.
            case "TIMESTAMP" ->
                column.scale() <= MICROSECOND_DIGITS
                        ? StoredColumn.of(column, Types.TIMESTAMP)
                        : converted(column, Types.TIMESTAMP);
            case "VARCHAR" -> StoredColumn.of(column, Types.TEXT);
            case "CHAR", "CHARACTER" -> text(column, value -> "RTRIM(" + value + ")");
            case "GRAPHIC" -> text(column, value -> "RTRIM(VARCHAR(" + value + "))");
            case "VARBINARY" -> StoredColumn.of(column, Types.BINARY);
            case "BLOB" -> large(column, Types.BINARY, UnaryOperator.identity());
            case "CLOB", "DBCLOB", "LONG VARCHAR", "LONG VARGRAPHIC" ->
                large(column, Types.TEXT, UnaryOperator.identity());
            case "XML" ->
                large(column, Types.TEXT, value -> "XMLSERIALIZE(" + value + " AS CLOB(2G))")
                        .typed(Types.OTHER);
            case "DECFLOAT" ->
                text(column, value -> "VARCHAR(" + value + ")")
                        .typed(Types.OTHER)
                        .noting("has more digits than a Db2 decimal; read as text");
            default -> text(column, value -> "VARCHAR(" + value + ")");
        };
    }

    /** A large object can be neither compared nor grouped, and converting a long one would cut it with only a warning. */
    private static StoredColumn large(NativeColumn column, RelDataType type, UnaryOperator<String> whole) {
        String conversion = Kind.of(type) == Kind.TEXT ? "VARCHAR" : "VARBINARY";
        return StoredColumn.of(column, type)
                .readAs(whole.andThen(value -> "CASE WHEN LENGTH(" + value + ") > " + MAX_CONSTANT_BYTES / 2
                        + " THEN RAISE_ERROR('70001', 'a large object is too long to compute with; SET pushdown = never')"
                        + " ELSE " + conversion + "(" + value + ", 32672) END")::apply)
                .fetchedAs(whole);
    }

    private static StoredColumn text(NativeColumn column, UnaryOperator<String> form) {
        return StoredColumn.of(column, Types.TEXT).readAs(form);
    }

    private StoredColumn converted(NativeColumn column, RelDataType type) {
        return StoredColumn.of(column, type).readAs(value -> cast(value, type));
    }

    private static void requireShort(byte[] constant) {
        Refusal.when(
                constant.length > MAX_CONSTANT_BYTES,
                "Db2 is not sent a constant of more than " + MAX_CONSTANT_BYTES + " bytes");
    }
}
