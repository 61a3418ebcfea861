package dev.mullion.server.avatica;

import dev.mullion.engine.admin.browse.CatalogBrowser;
import dev.mullion.engine.admin.browse.CatalogBrowser.Search;
import dev.mullion.engine.admin.browse.NamePattern;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Session;
import dev.mullion.engine.session.Settings;
import dev.mullion.engine.session.Timestamps;
import dev.mullion.plan.Column;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.JDBCType;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.remote.Service;
import org.jspecify.annotations.Nullable;

/** JDBC's view of the catalog, in which each source is a catalog. The driver answers all other calls with no rows. */
final class JdbcMetadata {

    private static final String TABLES = """
            TABLE_CAT TABLE_SCHEM TABLE_NAME TABLE_TYPE REMARKS TYPE_CAT TYPE_SCHEM TYPE_NAME
            SELF_REFERENCING_COL_NAME REF_GENERATION""";
    private static final String COLUMNS = """
            TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME DATA_TYPE# TYPE_NAME COLUMN_SIZE# BUFFER_LENGTH#
            DECIMAL_DIGITS# NUM_PREC_RADIX# NULLABLE# REMARKS COLUMN_DEF SQL_DATA_TYPE# SQL_DATETIME_SUB#
            CHAR_OCTET_LENGTH# ORDINAL_POSITION# IS_NULLABLE SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE
            SOURCE_DATA_TYPE# IS_AUTOINCREMENT IS_GENERATEDCOLUMN""";
    private static final String TYPES = """
            TYPE_NAME DATA_TYPE# PRECISION# LITERAL_PREFIX LITERAL_SUFFIX CREATE_PARAMS NULLABLE# CASE_SENSITIVE?
            SEARCHABLE# UNSIGNED_ATTRIBUTE? FIXED_PREC_SCALE? AUTO_INCREMENT? LOCAL_TYPE_NAME MINIMUM_SCALE#
            MAXIMUM_SCALE# SQL_DATA_TYPE# SQL_DATETIME_SUB# NUM_PREC_RADIX#""";

    // Tools write only the JDBC escapes that these lists name.
    private static final String NUMERIC_FUNCTIONS = """
            ABS ACOS ASIN ATAN ATAN2 CEILING COS COT DEGREES EXP FLOOR LOG LOG10 MOD PI POWER RADIANS RAND ROUND SIGN
            SIN SQRT TAN TRUNCATE""";
    private static final String STRING_FUNCTIONS = """
            ASCII CHAR CHAR_LENGTH CHARACTER_LENGTH CONCAT INSERT LCASE LEFT LENGTH LOCATE LTRIM OCTET_LENGTH
            POSITION REPEAT REPLACE RIGHT RTRIM SPACE SUBSTRING UCASE""";
    private static final String TIME_FUNCTIONS = """
            CURDATE CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP CURTIME DAYNAME DAYOFMONTH DAYOFWEEK DAYOFYEAR EXTRACT
            HOUR MINUTE MONTH MONTHNAME NOW QUARTER SECOND TIMESTAMPADD TIMESTAMPDIFF WEEK YEAR""";

    private final Session session;
    private final Executor workers;
    private final Timestamps timestamps;

    JdbcMetadata(Session session, Executor workers) {
        this.session = session;
        this.workers = workers;
        this.timestamps = session.settings().get(Settings.TIMESTAMPS);
    }

    static Map<Meta.DatabaseProperty, Object> properties() {
        Map<Meta.DatabaseProperty, Object> properties = new EnumMap<>(Meta.DatabaseProperty.class);
        properties.put(Meta.DatabaseProperty.GET_DATABASE_PRODUCT_NAME, "Mullion");
        properties.put(Meta.DatabaseProperty.GET_S_Q_L_KEYWORDS, "EXPLAIN,ILIKE,LIMIT,QUALIFY,ROLLING");
        properties.put(Meta.DatabaseProperty.GET_NUMERIC_FUNCTIONS, commas(NUMERIC_FUNCTIONS));
        properties.put(Meta.DatabaseProperty.GET_STRING_FUNCTIONS, commas(STRING_FUNCTIONS));
        properties.put(Meta.DatabaseProperty.GET_TIME_DATE_FUNCTIONS, commas(TIME_FUNCTIONS));
        properties.put(Meta.DatabaseProperty.GET_SYSTEM_FUNCTIONS, "CONVERT,IFNULL");
        properties.put(Meta.DatabaseProperty.GET_DEFAULT_TRANSACTION_ISOLATION, Connection.TRANSACTION_NONE);
        properties.put(Meta.DatabaseProperty.AVATICA_VERSION, Meta.DatabaseProperty.AVATICA_VERSION.defaultValue);
        return properties;
    }

    private static String commas(String words) {
        return words.replaceAll("\\s+", ",");
    }

    static MetadataListing tableTypes() {
        return MetadataListing.of(
                "TABLE_TYPE",
                Arrays.stream(CatalogBrowser.TableType.values())
                        .map(type -> Map.<String, Object>of("TABLE_TYPE", type.word()))
                        .toList());
    }

    static MetadataListing typeInfo() {
        return MetadataListing.of(
                TYPES,
                Kind.PLAIN.stream()
                        .map(kind -> JdbcType.of(Types.of(kind)))
                        .distinct()
                        .sorted(Comparator.comparingInt(JdbcType::id))
                        .map(JdbcMetadata::typeRow)
                        .toList());
    }

    MetadataListing catalogs() {
        return MetadataListing.of(
                "TABLE_CAT",
                Each.map(
                        browser(new QueryScope()).sources(null),
                        source -> Map.<String, Object>of("TABLE_CAT", source.name())));
    }

    MetadataListing schemas(Service.SchemasRequest request, QueryScope scope) {
        return MetadataListing.of(
                "TABLE_SCHEM TABLE_CATALOG",
                Each.map(
                        browser(scope).schemas(new Search(request.catalog, request.schemaPattern, null)),
                        schema -> Map.<String, Object>of(
                                "TABLE_SCHEM", schema.name(), "TABLE_CATALOG", schema.source())));
    }

    MetadataListing tables(Service.TablesRequest request, QueryScope scope) {
        return MetadataListing.of(
                TABLES,
                browser(scope)
                        .tables(new Search(request.catalog, request.schemaPattern, request.tableNamePattern))
                        .stream()
                        .filter(table -> request.typeList == null
                                || request.typeList.stream()
                                        .anyMatch(table.type().word()::equalsIgnoreCase))
                        .sorted(Comparator.comparing(CatalogBrowser.Listed::type))
                        .map(table -> inTable(
                                table.schema(),
                                table.name(),
                                Map.of("TABLE_TYPE", table.type().word())))
                        .toList());
    }

    MetadataListing columns(Service.ColumnsRequest request, QueryScope scope) {
        return MetadataListing.of(
                COLUMNS,
                browser(scope)
                        .columns(new Search(request.catalog, request.schemaPattern, request.tableNamePattern))
                        .stream()
                        .flatMap(table -> columnRows(table, request.columnNamePattern))
                        .toList());
    }

    private CatalogBrowser browser(QueryScope scope) {
        return new CatalogBrowser(session.catalog(), workers, scope, false);
    }

    private Stream<Map<String, Object>> columnRows(CatalogBrowser.Described table, @Nullable String pattern) {
        List<Column> columns = table.columns();
        Set<String> wanted = Set.copyOf(NamePattern.select(pattern, Each.map(columns, Column::name)));
        return IntStream.range(0, columns.size())
                .filter(index -> wanted.contains(columns.get(index).name()))
                .mapToObj(index -> inTable(table.schema(), table.name(), columnRow(columns.get(index), index)));
    }

    private static Map<String, Object> inTable(CatalogBrowser.Schema schema, String table, Map<String, Object> more) {
        Map<String, Object> row = new HashMap<>(more);
        row.putAll(Map.of("TABLE_CAT", schema.source(), "TABLE_SCHEM", schema.name(), "TABLE_NAME", table));
        return row;
    }

    private Map<String, Object> columnRow(Column column, int index) {
        JdbcType type = timestamps.asText(column.type()) ? JdbcType.asText(column.type()) : JdbcType.of(column.type());
        Map<String, Object> row = new HashMap<>();
        row.put("COLUMN_NAME", column.name());
        row.put("DATA_TYPE", type.id());
        row.put("TYPE_NAME", type.name());
        row.put("COLUMN_SIZE", type.size());
        if (type.isNumber() || type.hasClock()) {
            row.put("DECIMAL_DIGITS", type.hasClock() ? type.precision() : type.scale());
            row.put("NUM_PREC_RADIX", 10);
        }
        row.put("NULLABLE", column.nullable() ? DatabaseMetaData.columnNullable : DatabaseMetaData.columnNoNulls);
        row.put("IS_NULLABLE", column.nullable() ? "YES" : "NO");
        row.put("REMARKS", column.note());
        row.put("ORDINAL_POSITION", index + 1);
        row.put("IS_AUTOINCREMENT", "");
        row.put("IS_GENERATEDCOLUMN", "");
        return row;
    }

    private static Map<String, Object> typeRow(JdbcType type) {
        boolean text = type.code() == JDBCType.VARCHAR;
        boolean decimal = type.code() == JDBCType.DECIMAL;
        Map<String, Object> row = new HashMap<>();
        row.put("TYPE_NAME", type.name());
        row.put("DATA_TYPE", type.id());
        row.put("PRECISION", type.size());
        if (!type.isNumber() && type.code() != JDBCType.BOOLEAN) {
            String word = type.code() == JDBCType.VARBINARY ? "X" : type.name() + " ";
            row.put("LITERAL_PREFIX", text ? "'" : word + "'");
            row.put("LITERAL_SUFFIX", "'");
        }
        if (decimal) {
            row.put("CREATE_PARAMS", "precision,scale");
        }
        row.put("NULLABLE", DatabaseMetaData.typeNullable);
        row.put("CASE_SENSITIVE", text);
        row.put("SEARCHABLE", text ? DatabaseMetaData.typeSearchable : DatabaseMetaData.typePredBasic);
        row.put("UNSIGNED_ATTRIBUTE", false);
        row.put("FIXED_PREC_SCALE", false);
        row.put("AUTO_INCREMENT", false);
        row.put("MINIMUM_SCALE", 0);
        row.put("MAXIMUM_SCALE", decimal || type.hasClock() ? type.precision() : 0);
        row.put("NUM_PREC_RADIX", 10);
        return row;
    }
}
