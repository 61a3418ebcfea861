package dev.mullion.dialects.postgresql;

import dev.mullion.dialects.capability.ClusterRelay;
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
import dev.mullion.dialects.standard.CheckedReads;
import dev.mullion.dialects.standard.StandardSql;
import dev.mullion.plan.Form;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.WorkingRows;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Values;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.type.RelDataType;

/** PostgreSQL 12 and later. */
public final class PostgreSql extends NamedKind implements Dialect {
    /** The server puts a closing quotation mark, of its own language, after the text. */
    private static final Pattern RAISED = Pattern.compile(PostgreSqlCapabilities.INVALID + "(.*\\w)");

    private static final Pattern MISFIT = Pattern.compile(
            CheckedReads.MARK + "(column .*, which is not [A-Z]+(?:\\(\\d+, \\d+\\))?)", Pattern.DOTALL);

    /** Inside the range of PostgreSQL's timestamps, which is narrower than that of its dates. */
    private static final int FIRST_YEAR = -4712;

    private static final int LAST_YEAR = 294_275;

    private static final int LONGEST_PLAIN_LIST = 100;

    public PostgreSql() {
        super("PostgreSQL", PostgreSqlCapabilities.table());
    }

    @Override
    public StoredColumn column(NativeColumn column, ReadOptions options) {
        return new PostgreSqlColumns(this, column, options).read();
    }

    @Override
    public String output(Sql value) {
        return PostgreSqlRichTypes.asText(value.text(), value.type());
    }

    @Override
    public Optional<String> narrowCondition(Sql.Stored column, Form comparison, List<Sql> others) {
        return PostgreSqlColumns.narrow(column, comparison, others);
    }

    /**
     * Parsing thousands of join keys one by one can take longer than finding their rows. The array has the type that IN
     * would give it, since the server hashes it only beside a value of that very type.
     */
    @Override
    public Optional<String> packedList(Sql value, List<Sql> candidates) {
        if (candidates.size() <= LONGEST_PLAIN_LIST
                || !value.kind().isInteger()
                || !candidates.stream()
                        .allMatch(each ->
                                each.kind().isInteger() && each.constant().isPresent())) {
            return Optional.empty();
        }
        boolean wide = value.kind() == Kind.BIGINT || candidates.stream().anyMatch(each -> each.kind() == Kind.BIGINT);
        return Optional.of(candidates.stream()
                .map(each -> each.constant().orElseThrow().toString())
                .collect(Collectors.joining(",", "= ANY ('{", wide ? "}'::bigint[])" : "}'::integer[])")));
    }

    @Override
    public String typeName(RelDataType type) {
        return switch (Carrier.of(type)) {
            case BOOLEAN -> "boolean";
            case INTEGER -> "integer";
            case BIGINT -> "bigint";
            case DECIMAL -> "numeric(" + type.getPrecision() + ", " + type.getScale() + ")";
            case REAL -> "real";
            case DOUBLE -> "float8";
            case TEXT -> PostgreSqlRichTypes.isNative(type) ? Kind.of(type).id() : "text";
            case BINARY -> "bytea";
            case DATE -> "date";
            case TIME -> "time";
            case TIMESTAMP -> "timestamp";
            case INSTANT -> "timestamptz";
        };
    }

    @Override
    public String literal(Object value, RelDataType type, Version version) {
        String cast = "::" + typeName(type);
        return switch (Carrier.of(type)) {
            case BOOLEAN -> value.toString().toUpperCase(Locale.ROOT);
            case INTEGER -> StandardSql.number(value);
            case BIGINT -> StandardSql.number(value) + cast;
            case DECIMAL -> StandardSql.number(value) + (type.getScale() == 0 ? "::numeric" : "");
            case REAL, DOUBLE, TEXT, TIME -> string(Values.text(value)) + cast;
            case BINARY -> string("\\x" + HexFormat.of().formatHex((byte[]) value)) + cast;
            case DATE, TIMESTAMP, INSTANT -> string(moment(value)) + cast;
        };
    }

    /**
     * At the usual cost of passing a row on from a worker, a join that gives many rows is left to one core. Optimizing the
     * code of our checks takes longer than it saves.
     */
    @Override
    public List<String> sessionSetup(Version version) {
        return List.of(
                "SET TIME ZONE 'UTC'",
                "SET extra_float_digits = 3",
                "SET IntervalStyle = 'postgres'",
                "SET transform_null_equals = off",
                "SET parallel_tuple_cost = 0.01",
                "SET jit_optimize_above_cost = -1",
                "SET jit_inline_above_cost = -1");
    }

    @Override
    public Optional<String> columnQuery(Version version) {
        return Optional.of(PostgreSqlColumns.DETAILS);
    }

    /** A table that has never been analyzed reports -1, or before version 14 no pages. */
    @Override
    public Optional<String> rowEstimateQuery() {
        return Optional.of("SELECT c.reltuples::bigint FROM pg_catalog.pg_class c"
                + " JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace"
                + " WHERE n.nspname = ? AND c.relname = ? AND c.relpages <> 0");
    }

    @Override
    public Optional<String> statisticsQuery() {
        return Optional.of("SELECT s.attname, s.n_distinct, s.null_frac,"
                + " CASE WHEN t.typcategory IN ('N', 'D') THEN concat(s.histogram_bounds::text, s.most_common_vals::text) END,"
                + " s.correlation"
                + " FROM pg_catalog.pg_stats s JOIN pg_catalog.pg_attribute a ON a.attname = s.attname"
                + " AND a.attrelid = to_regclass(format('%I.%I', s.schemaname, s.tablename))"
                + " JOIN pg_catalog.pg_type t ON t.oid = a.atttypid"
                + " WHERE s.schemaname = ?::name AND s.tablename = ?::name ORDER BY s.inherited");
    }

    @Override
    public boolean countsUnanalysed() {
        return true;
    }

    @Override
    public boolean seeksEachKey() {
        return true;
    }

    @Override
    public Optional<String> paddingQuery(int bytes) {
        return Optional.of("SELECT repeat(repeat('x', 1024), " + bytes / 1024 + ")");
    }

    @Override
    public Optional<Speeds> speeds() {
        return Optional.of(new Speeds(25, 38, 60, 30, 25, 330, 500, 300, 60));
    }

    @Override
    public Optional<String> objectionTo(RelNode operator) {
        return (operator instanceof Grouping || operator instanceof SetOp) && WorkingRows.areReadBy(operator)
                ? Optional.of("PostgreSQL takes no grouping or set operation over the rows of a recursion's own step")
                : Optional.empty();
    }

    @Override
    public Optional<ClusterRelay> relay() {
        return Optional.of(new PostgreSqlRelay(this));
    }

    @Override
    public Optional<Fault.Found> fault(String sqlState, int vendorCode, String message) {
        return fault(sqlState, message);
    }

    static Optional<Fault.Found> fault(String sqlState, String message) {
        Matcher misfit = MISFIT.matcher(message);
        if (sqlState.startsWith("22") && misfit.find()) {
            return Optional.of(new Fault.Found(Fault.MISFIT, misfit.group(1)));
        }
        Matcher raised = RAISED.matcher(message);
        if (sqlState.startsWith("22") && raised.find()) {
            return Optional.of(new Fault.Found(Fault.INVALID_VALUE, raised.group(1)));
        }
        Fault fault = switch (sqlState) {
            case "22012" -> Fault.DIVISION_BY_ZERO;
            case "22003", "22008", "22015" -> Fault.OVERFLOW;
            case "21000" -> Fault.TOO_MANY_ROWS;
            default -> sqlState.startsWith("22") ? Fault.INVALID_VALUE : null;
        };
        String detail = message.lines().findFirst().orElse("").replaceFirst("^ERROR: ", "");
        return Optional.ofNullable(fault).map(found -> new Fault.Found(found, detail));
    }

    /** A quoted string that reads the same whatever standard_conforming_strings says. */
    static String string(String text) {
        Refusal.when(text.indexOf('\0') >= 0, "PostgreSQL's text cannot hold the character U+0000");
        String quoted = "'" + text.replace("'", "''") + "'";
        return text.contains("\\") ? "E" + quoted.replace("\\", "\\\\") : quoted;
    }

    /** PostgreSQL has no year 0, and writes no sign before a year. */
    private static String moment(Object value) {
        String text = Values.text(value);
        if (Values.isInfinite(value)) {
            return text;
        }
        int end = text.indexOf('-', 1);
        int year = Integer.parseInt(text.substring(0, end));
        Refusal.when(year < FIRST_YEAR || year > LAST_YEAR, "PostgreSQL has no year " + year);
        return String.format(Locale.ROOT, "%04d", year > 0 ? year : 1 - year)
                + text.substring(end)
                + (value instanceof Instant ? "+00" : "")
                + (year > 0 ? "" : " BC");
    }
}
