package dev.mullion.dialects.mysql;

import dev.mullion.dialects.capability.CapabilityTable;
import dev.mullion.dialects.capability.ClusterRelay;
import dev.mullion.dialects.capability.ColumnOrigins;
import dev.mullion.dialects.capability.Dialect;
import dev.mullion.dialects.capability.Fault;
import dev.mullion.dialects.capability.NamedKind;
import dev.mullion.dialects.capability.NativeColumn;
import dev.mullion.dialects.capability.ReadOptions;
import dev.mullion.dialects.capability.Speeds;
import dev.mullion.dialects.capability.Sql;
import dev.mullion.dialects.capability.StoredColumn;
import dev.mullion.dialects.capability.Version;
import dev.mullion.dialects.standard.NarrowRanges;
import dev.mullion.dialects.standard.StandardSql;
import dev.mullion.plan.Each;
import dev.mullion.plan.Form;
import dev.mullion.plan.Frame;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Plans;
import dev.mullion.plan.SortKey;
import dev.mullion.plan.Windowing;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Values;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;

/**
 * MySQL and MariaDB. Every text value, column or constant, is under one binary collation that does not pad, so it
 * compares as ours do wherever it stands.
 */
public final class MySql extends NamedKind implements Dialect {
    /** The two servers, and the first version of each that has windows and such a collation. */
    public enum Flavor {
        MYSQL("MySQL", 8, 0, "utf8mb4_0900_bin"),
        MARIADB("MariaDB", 10, 2, "utf8mb4_nopad_bin");

        final String title;
        final int major;
        final int minor;
        private final String collation;

        Flavor(String title, int major, int minor, String collation) {
            this.title = title;
            this.major = major;
            this.minor = minor;
            this.collation = collation;
        }

        /** An older server's collation pads, and its text comparisons stay in the engine. */
        String collation(Version version) {
            return version.isAtLeast(major, minor) ? collation : "utf8mb4_bin";
        }
    }

    /** MariaDB's sort buffer must hold 15 rows of keys at their longest, which is 4 MB for each long text. */
    private static final int MOST_SORTED_TEXTS = 8;

    private final Flavor flavor;

    private final boolean collatesLiterals;

    public MySql(Flavor flavor) {
        this(flavor, MySqlCapabilities.table(flavor), false);
    }

    private MySql(Flavor flavor, CapabilityTable capabilities, boolean collatesLiterals) {
        super(flavor.title, capabilities);
        this.flavor = flavor;
        this.collatesLiterals = collatesLiterals;
    }

    /** The dialect of a session whose own collation is not ours. */
    MySql collatingLiterals() {
        return new MySql(flavor, capabilities(), true);
    }

    @Override
    public Optional<String> windowsOffByDefault() {
        return Optional.of("older servers have no windows; windows: true sends them to version " + flavor.major + "."
                + flavor.minor + " and later");
    }

    /** Either driver can reach either server, and only the version text is sure to tell them apart. */
    @Override
    public boolean recognizes(String product, String productVersion) {
        boolean maria = product.equals("MariaDB") || productVersion.contains("MariaDB");
        return flavor == Flavor.MARIADB ? maria : product.equals("MySQL") && !maria;
    }

    @Override
    public StoredColumn column(NativeColumn column, ReadOptions options) {
        return new MySqlColumns(this, flavor, column, options).read();
    }

    @Override
    public Optional<String> narrowCondition(Sql.Stored column, Form comparison, List<Sql> others) {
        return MySqlColumns.narrow(column, comparison, others);
    }

    @Override
    public boolean sortsBare(Sql.Stored column) {
        return MySqlColumns.sortsBare(column);
    }

    @Override
    public Optional<String> objectionTo(Frame frame) {
        if (flavor != Flavor.MYSQL) {
            return Optional.of("MariaDB counts rows into a frame that ends before it begins")
                    .filter(_reason -> frame.endsBeforeItBegins());
        }
        return frame.liesToOneSide()
                ? Optional.of(
                        "MySQL ignores a frame's bounds when it knows that its input has one row, and this frame may leave that row out")
                : Optional.empty();
    }

    @Override
    public Optional<String> objectionTo(RelNode operator) {
        List<Integer> keys = operator instanceof Ordering ordering
                ? Each.map(ordering.keys(), SortKey::column)
                : operator instanceof Grouping grouping
                        ? grouping.keys()
                        : operator instanceof Windowing window
                                ? window.call().keys().asList()
                                : List.of();
        long texts = keys.stream()
                .map(key -> Carrier.of(Plans.columnTypes(operator.getInput(0)).get(key)))
                .filter(carrier -> carrier == Carrier.TEXT || carrier == Carrier.BINARY)
                .count();
        if (texts > 0 && keys.stream().anyMatch(key -> isLong(operator.getInput(0), key))) {
            return Optional.of(title() + " sorts a long text by its first 256 KB only");
        }
        return Optional.of("MariaDB may run out of memory to sort by more than " + MOST_SORTED_TEXTS + " texts")
                .filter(_reason -> flavor == Flavor.MARIADB && texts > MOST_SORTED_TEXTS);
    }

    /** Whether a column of text or bytes may come from one that holds more than a sort looks at. */
    private static boolean isLong(RelNode node, int column) {
        Carrier carrier = Carrier.of(Plans.columnTypes(node).get(column));
        if (carrier != Carrier.TEXT && carrier != Carrier.BINARY) {
            return false;
        }
        return ColumnOrigins.of(node, column)
                .anyMatch(origin -> origin.typeName().matches("(?i)(MEDIUM|LONG)(TEXT|BLOB)|JSON"));
    }

    @Override
    public String typeName(RelDataType type) {
        return switch (Carrier.of(type)) {
            case BOOLEAN, INTEGER, BIGINT -> "SIGNED";
            case DECIMAL -> {
                MySqlNumbers.requireScale(type.getScale());
                yield "DECIMAL(" + type.getPrecision() + ", " + type.getScale() + ")";
            }
            case REAL, DOUBLE -> "DOUBLE";
            case TEXT -> "CHAR";
            case BINARY -> "BINARY";
            case DATE -> "DATE";
            case TIME -> "TIME(6)";
            case TIMESTAMP, INSTANT -> "DATETIME(6)";
        };
    }

    /** A REAL is held as the double of the same value, and an instant as its time in UTC. */
    @Override
    public String literal(Object value, RelDataType type, Version version) {
        return switch (Carrier.of(type)) {
            case BOOLEAN -> value.toString().toUpperCase(Locale.ROOT);
            case INTEGER, BIGINT -> StandardSql.number(value);
            case DECIMAL -> {
                MySqlNumbers.requireScale(type.getScale());
                yield type.getScale() == 0
                        ? "CAST(" + Values.text(value) + " AS " + typeName(type) + ")"
                        : StandardSql.number(value);
            }
            case REAL, DOUBLE -> StandardSql.number(NarrowRanges.floating(this, (Number) value));
            case TEXT ->
                collatesLiterals
                        ? "(" + string((String) value) + " COLLATE " + flavor.collation(version) + ")"
                        : string((String) value);
            case BINARY -> "_binary X'" + HexFormat.of().formatHex((byte[]) value) + "'";
            case DATE -> "DATE '" + NarrowRanges.time(this, value) + "'";
            case TIME -> "TIME '" + Values.text(value) + "'";
            case TIMESTAMP, INSTANT -> "TIMESTAMP '" + NarrowRanges.time(this, value) + "'";
        };
    }

    @Override
    public String nullLiteral(RelDataType type) {
        return Kind.of(type).isFloating() ? "(NULL + 0E0)" : Dialect.super.nullLiteral(type);
    }

    @Override
    public String quote(String identifier) {
        return "`" + identifier.replace("`", "``") + "`";
    }

    @Override
    public NullOrder nullOrder() {
        return NullOrder.LOWEST;
    }

    @Override
    public String limit(long offset, OptionalLong count, boolean sorted) {
        return " LIMIT " + count.orElse(Long.MAX_VALUE) + (offset > 0 ? " OFFSET " + offset : "");
    }

    @Override
    public String rows(List<List<String>> rows, List<String> names) {
        return rows.stream()
                .map(row -> IntStream.range(0, row.size())
                        .mapToObj(column -> row.get(column) + " AS " + names.get(column))
                        .collect(Collectors.joining(", ", "SELECT ", "")))
                .collect(Collectors.joining(" UNION ALL "));
    }

    /** It may then decide a condition on the constant once for all rows, or repeat padded rows for the subquery's. */
    @Override
    public boolean mergesPaddedTables() {
        return false;
    }

    /** It computes the parts that hold no aggregate ahead, for every row. */
    @Override
    public boolean skipsBranchesBesideAggregates() {
        return false;
    }

    @Override
    public Optional<String> matchKey(Sql value, Sql other) {
        return MySqlNumbers.matchKey(value, other);
    }

    @Override
    public Optional<ClusterRelay> relay() {
        return Optional.of(new MySqlRelay(this));
    }

    /** By default a quotient gains four decimals, a sort sees 1,024 bytes, and a slow reader is dropped in a minute. */
    @Override
    public List<String> sessionSetup(Version version) {
        return List.of(
                "SET NAMES utf8mb4 COLLATE " + flavor.collation(version),
                "SET sql_mode = 'NO_UNSIGNED_SUBTRACTION', time_zone = '+00:00', div_precision_increment = 30,"
                        + " sql_select_limit = 18446744073709551615, sql_auto_is_null = 0, net_write_timeout = 86400,"
                        + " max_sort_length = 262144, sort_buffer_size = "
                        + (flavor == Flavor.MARIADB ? (MOST_SORTED_TEXTS + 1) << 22 : 1 << 23)
                        // The cache is keyed by an outer column's own collation, and would give 'X' the answer for 'x'.
                        + (flavor == Flavor.MARIADB ? ", optimizer_switch = 'subquery_cache=off'" : ""),
                "SET SESSION TRANSACTION READ ONLY");
    }

    @Override
    public Optional<String> columnQuery(Version version) {
        return Optional.of(
                "SELECT COLUMN_NAME, COLLATION_NAME, CASE WHEN DATA_TYPE = 'enum' OR COLUMN_TYPE LIKE 'tinyint(1)%' THEN COLUMN_TYPE END"
                        + " FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?");
    }

    @Override
    public Optional<String> rowEstimateQuery() {
        return Optional.of(
                "SELECT TABLE_ROWS FROM information_schema.TABLES WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?");
    }

    @Override
    public Optional<String> statisticsQuery() {
        return Optional.of("SELECT COLUMN_NAME, MAX(CARDINALITY), 0, NULL, NULL FROM information_schema.STATISTICS"
                + " WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? AND SEQ_IN_INDEX = 1 GROUP BY COLUMN_NAME");
    }

    @Override
    public Optional<String> paddingQuery(int bytes) {
        return Optional.of("SELECT repeat(repeat('x', 1024), " + bytes / 1024 + ")");
    }

    @Override
    public Optional<Speeds> speeds() {
        return Optional.of(new Speeds(120, 55, 80, 270, 30, 600, 600, 1_200, 300));
    }

    @Override
    public Optional<Fault.Found> fault(String sqlState, int vendorCode, String message) {
        return MySqlErrors.fault(vendorCode, message);
    }

    static String string(String text) {
        return "'" + text.replace("\\", "\\\\").replace("'", "''").replace("\0", "\\0") + "'";
    }

    /** MariaDB may compute a window in the order of another, if a third has no keys. */
    @Override
    public boolean takesSeveralWindows() {
        return flavor != Flavor.MARIADB;
    }
}
