package dev.mullion.dialects.duckdb;

import static dev.mullion.dialects.duckdb.DuckDbText.string;

import dev.mullion.dialects.capability.CapabilityTable;
import dev.mullion.dialects.capability.Clause;
import dev.mullion.dialects.capability.Dialect;
import dev.mullion.dialects.capability.Fault;
import dev.mullion.dialects.capability.NamedKind;
import dev.mullion.dialects.capability.NativeColumn;
import dev.mullion.dialects.capability.ReadOptions;
import dev.mullion.dialects.capability.Sql;
import dev.mullion.dialects.capability.StoredColumn;
import dev.mullion.dialects.capability.Version;
import dev.mullion.dialects.standard.StandardSql;
import dev.mullion.plan.Repetition;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.Values;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;

/** DuckDB, as a source and as the local executor. Nothing can be kept from the executor, so it takes every feature. */
public final class DuckDb extends NamedKind implements Dialect {
    private static final CapabilityTable TABLE = table();

    private static final Pattern ERROR =
            Pattern.compile("(?s)(Invalid Input|Out of Range|Conversion|Binder|Syntax|Parser) Error: (.*)");
    private static final Pattern OURS = Pattern.compile("(?s)(?:[\\w.$]+: )?" + DuckDbText.MARK + "("
            + Stream.of(Fault.values()).map(Fault::name).collect(Collectors.joining("|")) + "): (.*)");
    private static final Pattern OVERFLOW = Pattern.compile(
            "(?i)overflow|out of range for the dest|value is out of range|out of range$|range of (?:the )?(?:date|time)"
                    + "|^Could not (?:cast value|convert string .* to (?:U?INT|DECIMAL))|^Failed to cast (?:decimal )?value");
    private static final Pattern INVALID = Pattern.compile(
            "(?i)^(?:Malformed JSON|Could not parse string|Invalid UTF8|Invalid replacement|Like pattern|Invalid escape"
                    + "|Pattern (?:has|failed)|invalid (?:perl|character class|repetition|named capture|UTF-8)|missing [\\])]|unexpected \\)"
                    + "|no argument for repetition|bad repetition|trailing \\\\|pattern too large|A?(?:SIN|COS) is undefined"
                    + "|Failed to parse format)");

    private static CapabilityTable table() {
        CapabilityTable.Builder table = new CapabilityTable.Builder();
        table.clauses(Clause.values()).natively();
        String tooMany = DuckDbText.raise(
                Fault.INVALID_VALUE,
                "FILL met a gap of more than " + Repetition.MAX_COPIES
                        + " buckets; use wider buckets, or filter out the stray times");
        table.clauses(Clause.REPETITION)
                .natively("unnest(range(CASE WHEN {0} > " + Repetition.MAX_COPIES + " THEN " + tooMany
                        + " ELSE {0} END))");

        table.clauses(Clause.RECURSION).natively(StandardSql.CAST);
        table.equality().natively();
        table.order().natively();
        table.extremes().natively(StandardSql.CALL);
        DuckDbScalars.addTo(table);
        DuckDbCasts.addTo(table);
        DuckDbAggregates.addTo(table);
        DuckDbRoutines.addTo(table);
        return table.build();
    }

    public DuckDb() {
        super("DuckDB", TABLE);
    }

    @Override
    public StoredColumn column(NativeColumn column, ReadOptions options) {
        return DuckDbColumns.read(column, options);
    }

    @Override
    public String typeName(RelDataType type) {
        return DuckDbText.typeName(type);
    }

    @Override
    public String literal(Object value, RelDataType type, Version version) {
        return switch (Carrier.of(type)) {
            case BOOLEAN -> value.toString().toUpperCase(Locale.ROOT);
            case INTEGER -> (Integer) value < 0 ? cast(value.toString(), type) : value.toString();
            case BIGINT -> cast(value.toString(), type);
            case DECIMAL, REAL, DOUBLE -> cast(string(Values.text(value)), type);
            case TEXT -> string((String) value);
            case BINARY -> "from_hex('" + HexFormat.of().formatHex((byte[]) value) + "')";
            // Java puts a plus before a year of five digits.
            case DATE, TIME, TIMESTAMP, INSTANT ->
                typeName(type) + " '" + Values.text(value).replace("+", "")
                        + (value instanceof Instant && !Values.isInfinite(value) ? "+00'" : "'");
        };
    }

    /** DuckDB counts error() as volatile, and refuses a volatile key. */
    @Override
    public boolean takesRepeatedKey(Sql key) {
        return !key.text().contains("error(");
    }

    @Override
    public List<String> sessionSetup(Version version) {
        return List.of(
                "SET TimeZone = 'UTC'",
                "SET Calendar = 'gregorian'",
                "SET default_collation = ''",
                "SET default_order = 'ascending'",
                "SET ieee_floating_point_ops = false",
                "SET error_on_division_by_zero = true",
                "SET integer_division = false",
                // The rewrite copies the outer rows of a subquery under a limit, and a feed can be read only once.
                "SET delim_join_as_cte = false",
                // Without that rewrite, this one loses a column of two subqueries that are alike.
                "SET disabled_optimizers = 'common_subplan'",
                "SET scalar_subquery_error_on_multiple_rows = true");
    }

    /** DuckDB's catalog shows a collation only in a table's definition, and for a view not at all. */
    @Override
    public Optional<String> columnQuery(Version version) {
        return Optional.of("SELECT c.column_name, '" + DuckDbColumns.UNCOLLATED + "' FROM duckdb_columns() c "
                + "JOIN duckdb_tables() t USING (database_name, table_oid) WHERE database_name = current_database() "
                + "AND t.schema_name = ? AND t.table_name = ? AND t.sql NOT ILIKE '%collate%'");
    }

    @Override
    public Optional<String> rowEstimateQuery() {
        return Optional.of("SELECT estimated_size FROM duckdb_tables() "
                + "WHERE database_name = current_database() AND schema_name = ? AND table_name = ?");
    }

    @Override
    public Optional<Fault.Found> fault(String sqlState, int vendorCode, String message) {
        Matcher error = ERROR.matcher(message);
        if (!error.find()) {
            return Optional.empty();
        }
        // What follows a blank line is the statement's text.
        String detail = error.group(2).split("\n\nLINE ", 2)[0].strip();
        Matcher ours = OURS.matcher(detail);
        if (ours.matches()) {
            return Optional.of(new Fault.Found(Fault.valueOf(ours.group(1)), ours.group(2)));
        }
        String firstLine = detail.lines().findFirst().orElse("");
        return classify(error.group(1), firstLine).map(fault -> new Fault.Found(fault, firstLine));
    }

    private static Optional<Fault> classify(String category, String detail) {
        if (INVALID.matcher(detail).find()) {
            return Optional.of(Fault.INVALID_VALUE);
        }
        if (detail.startsWith("Division by zero") || detail.startsWith("decimal_division: division by zero")) {
            return Optional.of(Fault.DIVISION_BY_ZERO);
        }
        if (detail.startsWith("More than one row returned by a subquery")) {
            return Optional.of(Fault.TOO_MANY_ROWS);
        }
        boolean inValue = category.equals("Out of Range") || category.equals("Conversion");
        if (OVERFLOW.matcher(detail).find() && (inValue || category.equals("Invalid Input"))) {
            return Optional.of(Fault.OVERFLOW);
        }
        return inValue ? Optional.of(Fault.INVALID_VALUE) : Optional.empty();
    }

    /** Fails for a stored value that is not what is wanted; NULL for NULL. */
    public static String misfit(NativeColumn column, String value, String wanted) {
        return DuckDbText.raise(
                Fault.MISFIT,
                "column " + column.name() + " of " + column.table() + " holds ",
                "CAST(" + value + " AS VARCHAR)",
                ", which is not " + wanted);
    }

    /** If the query has a function that may fail or vary, its own IN lets one outer row's NULL candidate stand for all rows'. */
    @Override
    public String correlatedIn(String value, String query) {
        return "SELECT CASE WHEN bool_or(_same) THEN TRUE WHEN count(*) = count(_same) THEN FALSE END FROM (SELECT "
                + value + " = _candidate AS _same FROM (" + query + ") _candidates (_candidate))";
    }

    /** The SQL that reads text as a rich type, in the spelling that such a value has. */
    public static String parsed(String text, RelDataType type) {
        return DuckDbCasts.convert(text, Types.TEXT, type, false);
    }
}
