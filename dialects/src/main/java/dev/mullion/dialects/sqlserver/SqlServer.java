package dev.mullion.dialects.sqlserver;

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
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;

/** Microsoft SQL Server, from 2012. The project's tests do not run on one. */
public final class SqlServer extends NamedKind implements Dialect {
    private static final CapabilityTable CAPABILITIES = SqlServerCapabilities.table();
    private static final int MICROSECOND_DIGITS = 6;
    private static final int DEEPEST_CASE = 10;

    /** Microsoft gives no number, only that many thousands can exhaust the optimizer (errors 8623 and 8632). */
    private static final int LONGEST_LIST = 2_000;

    /** Constants and names are matched too, so that a word inside one is passed over. */
    private static final Pattern CASE_OR_END = Pattern.compile("'[^']*+'|\\[(?:[^]]++|]])*+]|\\b(?:CASE|END)\\b");

    private static final Map<Integer, Fault> FAULTS = Map.of(
            8134, Fault.DIVISION_BY_ZERO,
            220, Fault.OVERFLOW,
            232, Fault.OVERFLOW,
            517, Fault.OVERFLOW,
            8115, Fault.OVERFLOW,
            3623, Fault.INVALID_VALUE,
            512, Fault.TOO_MANY_ROWS);

    public SqlServer() {
        super("SQL Server", CAPABILITIES);
    }

    @Override
    public boolean isVerified() {
        return false;
    }

    @Override
    public boolean recognizes(String product, String productVersion) {
        return product.startsWith("Microsoft SQL Server");
    }

    @Override
    public StoredColumn column(NativeColumn column, ReadOptions options) {
        return NarrowRanges.declared(this, natural(column), options);
    }

    @Override
    public Optional<String> narrow(Sql.Stored stored, Form comparison, List<Sql> others) {
        NativeColumn column = stored.column().origin();
        Kind kind = Kind.of(stored.column().column().type());
        if (kind == Kind.TEXT
                && column.typeName().matches("(?i)n?(var)?char")
                && IndexConditions.isEquality(comparison)) {
            // Two columns under different collations cannot be compared at all.
            boolean comparable = others.stream()
                    .allMatch(other -> other.origin() instanceof Sql.Literal
                            || (other.origin() instanceof Sql.Stored beside
                                    && !column.collation().isEmpty()
                                    && column.collation()
                                            .equals(beside.column().origin().collation())));
            return comparable
                    ? Optional.of(IndexConditions.compare(
                            stored.reference(), comparison, Each.map(others, other -> beside(column, other))))
                    : Optional.empty();
        }
        if (kind == Kind.UUID
                && IndexConditions.isEquality(comparison)
                && others.stream().allMatch(other -> other.constant().isPresent())) {
            return Optional.of(IndexConditions.compare(stored.reference(), comparison, Each.map(others, Sql::text)));
        }
        boolean converted =
                !stored.column().compared().apply(stored.reference()).equals(stored.reference());
        return converted && (kind == Kind.TIMESTAMP || kind == Kind.INSTANT)
                ? IndexConditions.ranges(stored.reference(), comparison, others, value -> secondAround(value, kind))
                : Optional.empty();
    }

    @Override
    public String typeName(RelDataType type) {
        return switch (Carrier.of(type)) {
            case BOOLEAN -> "BIT";
            case INTEGER -> "INT";
            case BIGINT, REAL, DATE -> Kind.of(type).name();
            case DECIMAL -> Types.name(type);
            case DOUBLE -> "FLOAT";
            case TEXT -> "NVARCHAR(MAX)";
            case BINARY -> "VARBINARY(MAX)";
            case TIME -> "TIME(6)";
            case TIMESTAMP -> "DATETIME2(6)";
            case INSTANT -> "DATETIMEOFFSET(6)";
        };
    }

    @Override
    public String literal(Object value, RelDataType type, Version version) {
        return switch (Carrier.of(type)) {
            case BOOLEAN -> cast(value.equals(true) ? "1" : "0", type);
            case INTEGER -> (Integer) value < 0 ? cast(value.toString(), type) : value.toString();
            case BIGINT, DECIMAL -> cast(Values.text(value), type);
            case REAL, DOUBLE -> cast(NarrowRanges.floating(this, (Number) value), type);
            case TEXT -> text((String) value);
            case BINARY -> cast("0x" + Values.text(value), type);
            case TIME -> cast("'" + Values.text(value) + "'", type);
            case DATE, TIMESTAMP -> cast("'" + NarrowRanges.time(this, value) + "'", type);
            case INSTANT -> cast("'" + NarrowRanges.time(this, value) + " +00:00'", type);
        };
    }

    @Override
    public String quote(String identifier) {
        return "[" + identifier.replace("]", "]]") + "]";
    }

    @Override
    public NullOrder nullOrder() {
        return NullOrder.LOWEST;
    }

    /** OFFSET needs an ORDER BY, and FETCH refuses a count of zero. */
    @Override
    public String limit(long offset, OptionalLong count, boolean sorted) {
        boolean none = count.orElse(1) == 0;
        return (sorted ? "" : " ORDER BY (SELECT NULL)")
                + " OFFSET " + (none ? "CAST(" + Long.MAX_VALUE + " AS BIGINT)" : Long.toString(offset)) + " ROWS"
                + (count.isEmpty() || none ? "" : " FETCH NEXT " + count.getAsLong() + " ROWS ONLY");
    }

    @Override
    public String asValue(String predicate) {
        return "CAST(CASE WHEN " + predicate + " THEN 1 WHEN NOT " + predicate + " THEN 0 END AS BIT)";
    }

    @Override
    public String asPredicate(String value) {
        return "(" + value + " = 1)";
    }

    @Override
    public int longestList() {
        return LONGEST_LIST;
    }

    @Override
    public Optional<String> objectionToStatement(String statement) {
        int depth = 0;
        Matcher token = CASE_OR_END.matcher(statement);
        while (depth <= DEEPEST_CASE && token.find()) {
            if (token.group().equals("CASE")) {
                depth++;
            } else if (token.group().equals("END")) {
                depth--;
            }
        }
        return depth > DEEPEST_CASE
                ? Optional.of("SQL Server nests CASE only " + DEEPEST_CASE + " deep")
                : Optional.empty();
    }

    /** With these off, an overflow or a division by zero would give NULL. */
    @Override
    public List<String> sessionSetup(Version version) {
        return List.of(
                "SET ARITHABORT, ANSI_WARNINGS, ANSI_NULLS, CONCAT_NULL_YIELDS_NULL ON", "SET NUMERIC_ROUNDABORT OFF");
    }

    @Override
    public Optional<String> columnQuery(Version version) {
        String collation = version.isAtLeast(13, 0)
                ? "CASE WHEN is_masked = 1 THEN '" + SqlServerObjections.MASKED + "' ELSE collation_name END"
                : "collation_name";
        // An alias has a number of its own; a CLR type has no system type under it.
        return Optional.of(
                "SELECT name, " + collation
                        + ", CASE WHEN system_type_id <> 240 THEN TYPE_NAME(system_type_id) END FROM sys.columns WHERE object_id = OBJECT_ID(QUOTENAME(?) + '.' + QUOTENAME(?))");
    }

    @Override
    public Optional<String> objectionTo(RelNode operator) {
        return SqlServerObjections.to(operator);
    }

    @Override
    public Optional<String> rowEstimateQuery() {
        return Optional.of("SELECT SUM(rows) FROM sys.partitions "
                + "WHERE object_id = OBJECT_ID(QUOTENAME(?) + '.' + QUOTENAME(?)) AND index_id < 2");
    }

    @Override
    public Optional<Fault.Found> fault(String sqlState, int vendorCode, String message) {
        return Optional.ofNullable(FAULTS.get(vendorCode)).map(fault -> new Fault.Found(fault, message));
    }

    private StoredColumn natural(NativeColumn column) {
        String name = column.typeName().toLowerCase(Locale.ROOT).replaceFirst("(\\(\\))? identity$", "");
        return switch (name) {
            case "bit" -> StoredColumn.of(column, Types.BOOLEAN);
            case "int" -> StoredColumn.of(column, Types.INTEGER);
            case "tinyint", "smallint" -> widened(column, Types.INTEGER);
            case "bigint" -> StoredColumn.of(column, Types.BIGINT);
            case "decimal", "numeric" -> StoredColumn.of(column, Types.decimal(column.precision(), column.scale()));
            case "money" -> widened(column, Types.decimal(19, 4));
            case "smallmoney" -> widened(column, Types.decimal(10, 4));
            case "real" -> StoredColumn.of(column, Types.REAL);
            case "float" -> StoredColumn.of(column, Types.DOUBLE);
            case "varchar", "nvarchar", "sysname" -> StoredColumn.of(column, Types.TEXT);
            case "char", "nchar" -> StoredColumn.of(column, Types.TEXT).readAs(value -> "RTRIM(" + value + ")");
            case "uniqueidentifier" ->
                StoredColumn.of(column, Types.UUID).readAs(value -> "LOWER(CAST(" + value + " AS NVARCHAR(36)))");
            case "binary", "varbinary", "image", "timestamp", "rowversion" -> converted(column, Types.BINARY);
            case "date" -> StoredColumn.of(column, Types.DATE);
            case "time" -> cut(column, Types.TIME);
            case "datetime2" -> cut(column, Types.TIMESTAMP);
            case "datetimeoffset" -> cut(column, Types.INSTANT);
            case "smalldatetime" -> widened(column, Types.TIMESTAMP);
            // It counts 300ths of a second, and shows them as milliseconds.
            case "datetime" ->
                StoredColumn.of(column, Types.TIMESTAMP)
                        .readAs(value -> cast("CAST(" + value + " AS DATETIME2(3))", Types.TIMESTAMP));
            case "sql_variant" -> StoredColumn.of(column, Types.OTHER).readAs(SqlServer::variant);
            case "json" -> converted(column, Types.JSON);
            case "text", "ntext" -> converted(column, Types.TEXT);
            default -> converted(column, Types.OTHER);
        };
    }

    /** Beside N'...', a varchar column is converted, which costs it its index. Every code page has ASCII. */
    private static String beside(NativeColumn column, Sql other) {
        boolean narrow =
                column.typeName().matches("(?i)(var)?char") && other.text().matches("N'\\p{ASCII}*'");
        return narrow ? other.text().substring(1) : other.text();
    }

    /** A plain cast keeps six digits of a float, two decimals of money, and a datetime's minutes. */
    private static String variant(String value) {
        String type = "CAST(SQL_VARIANT_PROPERTY(" + value + ", 'BaseType') AS sysname)";
        StringBuilder text = new StringBuilder("CASE");
        for (List<String> form : List.of(
                List.of("'float', 'real'", "FLOAT", "3"),
                List.of("'money', 'smallmoney'", "MONEY", "2"),
                List.of("'datetime', 'smalldatetime'", "DATETIME", "121"),
                List.of("'binary', 'varbinary'", "VARBINARY(8000)", "2"))) {
            text.append(" WHEN %s IN (%s) THEN CONVERT(NVARCHAR(MAX), CAST(%s AS %s), %s)"
                    .formatted(type, form.get(0), value, form.get(1), form.get(2)));
        }
        return text + " ELSE CAST(" + value + " AS NVARCHAR(MAX)) END";
    }

    private StoredColumn converted(NativeColumn column, RelDataType type) {
        return StoredColumn.of(column, type).readAs(value -> cast(value, type));
    }

    private StoredColumn widened(NativeColumn column, RelDataType type) {
        return converted(column, type).comparedAs(UnaryOperator.identity());
    }

    /** A cast would round the seventh decimal. */
    private StoredColumn cut(NativeColumn column, RelDataType type) {
        return column.scale() <= MICROSECOND_DIGITS
                ? widened(column, type)
                : StoredColumn.of(column, type)
                        .readAs(value -> cast(
                                "DATEADD(NANOSECOND, - (DATEPART(NANOSECOND, " + value + ") % 1000), " + value + ")",
                                type));
    }

    private Optional<IndexConditions.Bounds> secondAround(Object value, Kind kind) {
        if (Values.text(value).matches("(0001|9999)-.*")) {
            return Optional.empty();
        }
        String literal = literal(value, Types.of(kind), Version.LATEST);
        return Optional.of(new IndexConditions.Bounds(
                "DATEADD(SECOND, -1, " + literal + ")", "DATEADD(SECOND, 1, " + literal + ")"));
    }

    private static String text(String value) {
        Refusal.when(
                value.contains("\\\n") || value.contains("\\\r"),
                "SQL Server drops a backslash and the line break after it from a constant");
        return "N'" + value.replace("'", "''") + "'";
    }
}
