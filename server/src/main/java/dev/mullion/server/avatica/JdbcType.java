package dev.mullion.server.avatica;

import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.sql.JDBCType;
import java.sql.ResultSetMetaData;
import org.apache.calcite.avatica.AvaticaParameter;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.ColumnMetaData.Rep;
import org.apache.calcite.rel.type.RelDataType;

/** One of our types as JDBC describes it. */
record JdbcType(JDBCType code, String name, Rep rep, Class<?> javaClass, int precision, int scale) {
    /** Text has no declared length; tools that size a buffer by this one should not be told two billion. */
    private static final int UNBOUNDED = 65_535;

    private static final int MILLISECOND_DIGITS = 3;

    static JdbcType of(RelDataType type) {
        if (Types.isDuration(type)) {
            return asText(type);
        }
        return switch (Carrier.of(type)) {
            case BOOLEAN -> plain(JDBCType.BOOLEAN, Rep.BOOLEAN, Boolean.class, 1);
            case INTEGER -> plain(JDBCType.INTEGER, Rep.INTEGER, Integer.class, 10);
            case BIGINT -> plain(JDBCType.BIGINT, Rep.LONG, Long.class, 19);
            case DECIMAL ->
                new JdbcType(
                        JDBCType.DECIMAL,
                        "DECIMAL",
                        Rep.NUMBER,
                        BigDecimal.class,
                        type.getPrecision(),
                        type.getScale());
            case REAL -> plain(JDBCType.REAL, Rep.FLOAT, Float.class, 9);
            case DOUBLE -> plain(JDBCType.DOUBLE, Rep.DOUBLE, Double.class, 17);
            case TEXT -> asText(type);
            case BINARY -> plain(JDBCType.VARBINARY, Rep.BYTE_STRING, byte[].class, UNBOUNDED);
            case DATE -> plain(JDBCType.DATE, Rep.INTEGER, java.sql.Date.class, 10);
            // The driver takes a time's precision as the number of digits to print after the second.
            case TIME -> plain(JDBCType.TIME, Rep.INTEGER, java.sql.Time.class, MILLISECOND_DIGITS);
            case TIMESTAMP, INSTANT ->
                plain(JDBCType.TIMESTAMP, Rep.LONG, java.sql.Timestamp.class, MILLISECOND_DIGITS);
        };
    }

    /** Text that keeps the name of the type it stands for. */
    static JdbcType asText(RelDataType type) {
        String name = Types.holdsJson(type)
                ? "JSON"
                : Types.isInterval(type) ? "INTERVAL" : Types.name(Kind.of(type).isRich() ? Types.TEXT : type);
        return new JdbcType(JDBCType.VARCHAR, name, Rep.STRING, String.class, UNBOUNDED, 0);
    }

    private static JdbcType plain(JDBCType code, Rep rep, Class<?> javaClass, int precision) {
        return new JdbcType(code, code.getName(), rep, javaClass, precision, 0);
    }

    int id() {
        return code.getVendorTypeNumber();
    }

    boolean isNumber() {
        return Number.class.isAssignableFrom(javaClass);
    }

    boolean hasClock() {
        return code == JDBCType.TIME || code == JDBCType.TIMESTAMP;
    }

    /** JDBC's COLUMN_SIZE: digits for a number, characters for the rest. */
    int size() {
        if (hasClock()) {
            return (code == JDBCType.TIME ? "00:00:00.000" : "0000-00-00 00:00:00.000").length();
        }
        return precision;
    }

    ColumnMetaData column(int ordinal, String label, String table) {
        return new ColumnMetaData(
                ordinal,
                /* autoIncrement= */ false,
                /* caseSensitive= */ code == JDBCType.VARCHAR,
                /* searchable= */ true,
                /* currency= */ false,
                ResultSetMetaData.columnNullable,
                /* signed= */ isNumber(),
                displaySize(),
                label,
                label,
                /* schemaName= */ "",
                precision,
                scale,
                table,
                /* catalogName= */ "",
                ColumnMetaData.scalar(id(), name, rep),
                /* readOnly= */ true,
                /* writable= */ false,
                /* definitelyWritable= */ false,
                javaClass.getName());
    }

    AvaticaParameter parameter(int ordinal) {
        return new AvaticaParameter(isNumber(), precision, scale, id(), name, javaClass.getName(), "?" + (ordinal + 1));
    }

    /** Console clients pad or cut every value to this width. */
    private int displaySize() {
        if (code == JDBCType.REAL || code == JDBCType.DOUBLE) {
            return precision + "-.E-308".length();
        }
        if (isNumber()) {
            return precision + "-0.".length();
        }
        return code == JDBCType.BOOLEAN ? "false".length() : Math.min(size(), 255);
    }
}
