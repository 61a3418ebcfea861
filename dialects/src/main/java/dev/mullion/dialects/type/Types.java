package dev.mullion.dialects.type;

import java.math.RoundingMode;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystemImpl;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * The types a plan may hold. All are nullable, so that no Calcite rule reasons from a NOT NULL that an outer join or
 * a misfit could break; which columns hold no NULL is tracked beside the type.
 */
public final class Types {
    public static final int MAX_PRECISION = 38;

    /** The least scale of an average or a quotient, and the scale at which a product starts to be rounded. */
    public static final int QUOTIENT_SCALE = 10;

    private static final int TIME_DIGITS = 6;

    public static final RelDataTypeFactory FACTORY = new SqlTypeFactoryImpl(new Limits()) {
        @Override
        public Charset getDefaultCharset() {
            return StandardCharsets.UTF_8;
        }
    };

    public static final RelDataType BOOLEAN = plain(SqlTypeName.BOOLEAN);
    public static final RelDataType INTEGER = plain(SqlTypeName.INTEGER);
    public static final RelDataType BIGINT = plain(SqlTypeName.BIGINT);
    public static final RelDataType REAL = plain(SqlTypeName.REAL);
    public static final RelDataType DOUBLE = plain(SqlTypeName.DOUBLE);
    public static final RelDataType TEXT = plain(SqlTypeName.VARCHAR);
    public static final RelDataType BINARY = plain(SqlTypeName.VARBINARY);
    public static final RelDataType DATE = plain(SqlTypeName.DATE);
    public static final RelDataType TIME = timed(SqlTypeName.TIME);
    public static final RelDataType TIMESTAMP = timed(SqlTypeName.TIMESTAMP);
    public static final RelDataType INSTANT = timed(SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE);

    /** JSON text. Dialects see {@link Kind#TEXT}; only binding tells the two apart. */
    public static final RelDataType JSON = plain(SqlTypeName.VARIANT);

    /** A length of time in microseconds. Dialects see {@link Kind#BIGINT}; only binding tells the two apart. */
    public static final RelDataType INTERVAL = nullable(
            FACTORY.createSqlIntervalType(new SqlIntervalQualifier(TimeUnit.DAY, TimeUnit.SECOND, SqlParserPos.ZERO)));

    private Types() {}

    /** A decimal type; a precision past 38 stops there. */
    public static RelDataType decimal(int precision, int scale) {
        int digits = Math.min(MAX_PRECISION, Math.max(Math.max(precision, scale), 1));
        return nullable(FACTORY.createSqlType(SqlTypeName.DECIMAL, digits, scale));
    }

    /** The usual type of a kind; for decimals, DECIMAL(38, 10). */
    public static RelDataType of(Kind kind) {
        return switch (kind) {
            case BOOLEAN -> BOOLEAN;
            case INTEGER -> INTEGER;
            case BIGINT -> BIGINT;
            case DECIMAL -> decimal(MAX_PRECISION, QUOTIENT_SCALE);
            case REAL -> REAL;
            case DOUBLE -> DOUBLE;
            case TEXT -> TEXT;
            case BINARY -> BINARY;
            case DATE -> DATE;
            case TIME -> TIME;
            case TIMESTAMP -> TIMESTAMP;
            case INSTANT -> INSTANT;
        };
    }

    public static RelDataType nullable(RelDataType type) {
        return FACTORY.createTypeWithNullability(type, true);
    }

    public static boolean isJson(RelDataType type) {
        return type.getSqlTypeName() == SqlTypeName.VARIANT;
    }

    public static boolean isInterval(RelDataType type) {
        return type.getSqlTypeName() == SqlTypeName.INTERVAL_DAY_SECOND;
    }

    /** Whether it is a number to a user, which an interval is not, though its kind is one. */
    public static boolean isNumber(RelDataType type) {
        return Kind.of(type).isNumber() && !isInterval(type);
    }

    /** The digits after the point of an exact number. */
    public static int scale(RelDataType type) {
        return Kind.of(type) == Kind.DECIMAL ? type.getScale() : 0;
    }

    /** The digits before the point of an exact number. */
    public static int wholeDigits(RelDataType type) {
        Kind kind = Kind.of(type);
        if (kind == Kind.DECIMAL) {
            return type.getPrecision() - type.getScale();
        }
        return kind == Kind.INTEGER ? 10 : 19;
    }

    /** The type as users write it. */
    public static String name(RelDataType type) {
        if (isJson(type) || isInterval(type)) {
            return isJson(type) ? "JSON" : "INTERVAL";
        }
        Kind kind = Kind.of(type);
        return switch (kind) {
            case DECIMAL -> "DECIMAL(" + type.getPrecision() + ", " + type.getScale() + ")";
            case TEXT -> "VARCHAR";
            case BINARY -> "VARBINARY";
            case INSTANT -> "TIMESTAMP WITH TIME ZONE";
            case BOOLEAN, INTEGER, BIGINT, REAL, DOUBLE, DATE, TIME, TIMESTAMP -> kind.name();
        };
    }

    private static RelDataType plain(SqlTypeName name) {
        return nullable(FACTORY.createSqlType(name));
    }

    private static RelDataType timed(SqlTypeName name) {
        return nullable(FACTORY.createSqlType(name, TIME_DIGITS));
    }

    /** Calcite's defaults stop at 19 digits and at milliseconds. */
    private static final class Limits extends RelDataTypeSystemImpl {
        @Override
        public int getMaxPrecision(SqlTypeName name) {
            return switch (name) {
                case DECIMAL -> MAX_PRECISION;
                case TIME, TIMESTAMP, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> TIME_DIGITS;
                default -> super.getMaxPrecision(name);
            };
        }

        @Override
        public int getMaxScale(SqlTypeName name) {
            return name == SqlTypeName.DECIMAL ? MAX_PRECISION : super.getMaxScale(name);
        }

        @Override
        public RoundingMode roundingMode() {
            return RoundingMode.HALF_UP;
        }
    }
}
