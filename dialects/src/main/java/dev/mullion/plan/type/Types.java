package dev.mullion.plan.type;

import com.google.common.base.Ascii;
import java.math.RoundingMode;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystemImpl;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.apache.calcite.sql.type.SqlTypeMappingRule;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * The types a plan may hold. All are nullable, so that no Calcite rule reasons from a NOT NULL that an outer join or
 * a misfit could break; which columns hold no NULL is tracked beside the type.
 */
public final class Types {
    public static final int MAX_PRECISION = 38;

    /** The scale of a decimal that declares none, until its values need another. */
    public static final int USUAL_SCALE = 10;

    private static final int TIME_DIGITS = 6;
    private static final int SHORT_NAME = 120;

    public static final RelDataTypeFactory FACTORY = new SqlTypeFactoryImpl(new Limits()) {
        @Override
        public Charset getDefaultCharset() {
            return StandardCharsets.UTF_8;
        }

        /** The inputs of a set operation have one type already, which Calcite need not know. */
        @Override
        public @Nullable RelDataType leastRestrictive(List<RelDataType> types, SqlTypeMappingRule rule) {
            return types.get(0) instanceof RichType
                            || types.get(0) instanceof ZonedType
                            || types.get(0) instanceof CatalogType
                    ? types.get(0)
                    : super.leastRestrictive(types, rule);
        }
    };

    public static final RelDataType BOOLEAN = plain(SqlTypeName.BOOLEAN);
    public static final RelDataType INTEGER = plain(SqlTypeName.INTEGER);

    /** An INTEGER that also stands for a truth value, as MySQL's TINYINT(1) does. */
    public static final RelDataType FLAG = plain(SqlTypeName.TINYINT);

    public static final RelDataType BIGINT = plain(SqlTypeName.BIGINT);
    public static final RelDataType REAL = plain(SqlTypeName.REAL);
    public static final RelDataType DOUBLE = plain(SqlTypeName.DOUBLE);
    public static final RelDataType TEXT = plain(SqlTypeName.VARCHAR);
    public static final RelDataType BINARY = plain(SqlTypeName.VARBINARY);
    public static final RelDataType DATE = plain(SqlTypeName.DATE);
    public static final RelDataType TIME = timed(SqlTypeName.TIME);
    public static final RelDataType TIMESTAMP = timed(SqlTypeName.TIMESTAMP);
    public static final RelDataType INSTANT = timed(SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE);

    /** Its text is JSON, which compares as PostgreSQL's jsonb does. */
    public static final RelDataType JSON = rich(Kind.JSON);

    public static final RelDataType UUID = rich(Kind.UUID);
    public static final RelDataType INET = rich(Kind.INET);
    public static final RelDataType CITEXT = rich(Kind.CITEXT);
    public static final RelDataType INTERVAL = rich(Kind.INTERVAL);
    public static final RelDataType OTHER = rich(Kind.OTHER);

    /** An interval of microseconds alone, such as two times' difference. Dialects see {@link Kind#BIGINT}, so every source computes with it. */
    public static final RelDataType DURATION = nullable(
            FACTORY.createSqlIntervalType(new SqlIntervalQualifier(TimeUnit.DAY, TimeUnit.SECOND, SqlParserPos.ZERO)));

    /** Making a type costs more than most of what is done with one value. */
    private static final Map<Integer, RelDataType> DECIMALS = new ConcurrentHashMap<>();

    private Types() {}

    /** A decimal type; a precision past 38 stops there. */
    public static RelDataType decimal(int precision, int scale) {
        int digits = Math.min(MAX_PRECISION, Math.max(Math.max(precision, scale), 1));
        return DECIMALS.computeIfAbsent(
                digits * 100 + scale, _key -> nullable(FACTORY.createSqlType(SqlTypeName.DECIMAL, digits, scale)));
    }

    public static RelDataType array(RelDataType element) {
        return new RichType(Kind.ARRAY, List.of(), List.of(element));
    }

    public static RelDataType row(List<String> names, List<RelDataType> fields) {
        return new RichType(Kind.ROW, names, fields);
    }

    public static RelDataType map(RelDataType key, RelDataType value) {
        return new RichType(Kind.MAP, List.of(), List.of(key, value));
    }

    public static RelDataType enumeration(List<String> labels) {
        return new RichType(Kind.ENUM, labels, List.of());
    }

    public static RelDataType zoned(ZoneId zone) {
        return new ZonedType(zone);
    }

    /** The zone of a type that {@link #zoned} made. */
    public static Optional<ZoneId> zone(RelDataType type) {
        return type instanceof ZonedType zoned ? Optional.of(zoned.zone()) : Optional.empty();
    }

    /** A row's field names, or an enum's labels; else none. */
    public static List<String> names(RelDataType type) {
        return type instanceof RichType rich ? rich.names() : List.of();
    }

    /** The types of an array's elements, a row's fields, or a map's keys and values; else none. */
    public static List<RelDataType> parts(RelDataType type) {
        return type instanceof RichType rich ? rich.parts() : List.of();
    }

    public static RelDataType element(RelDataType array) {
        return parts(array).get(0);
    }

    /** The usual type of a kind: for decimals DECIMAL(38, 10), and for one with parts, one of text. */
    public static RelDataType of(Kind kind) {
        return switch (kind) {
            case BOOLEAN -> BOOLEAN;
            case INTEGER -> INTEGER;
            case BIGINT -> BIGINT;
            case DECIMAL -> decimal(MAX_PRECISION, USUAL_SCALE);
            case REAL -> REAL;
            case DOUBLE -> DOUBLE;
            case TEXT -> TEXT;
            case BINARY -> BINARY;
            case DATE -> DATE;
            case TIME -> TIME;
            case TIMESTAMP -> TIMESTAMP;
            case INSTANT -> INSTANT;
            case UUID, INET, CITEXT, INTERVAL, JSON, OTHER -> rich(kind);
            case ENUM -> enumeration(List.of());
            case ARRAY -> array(TEXT);
            case ROW -> row(List.of(), List.of());
            case MAP -> map(TEXT, TEXT);
        };
    }

    public static RelDataType nullable(RelDataType type) {
        return FACTORY.createTypeWithNullability(type, true);
    }

    public static boolean isJson(RelDataType type) {
        return Kind.of(type) == Kind.JSON;
    }

    public static boolean holdsJson(RelDataType type) {
        return Kind.of(type).holdsJson();
    }

    /** Whether it is an interval to a user, with a calendar's parts or without. */
    public static boolean isInterval(RelDataType type) {
        return isDuration(type) || Kind.of(type) == Kind.INTERVAL;
    }

    /** Whether a query may ask for the order of its values. */
    public static boolean isOrdered(RelDataType type) {
        return Kind.of(type) != Kind.OTHER && parts(type).stream().allMatch(Types::isOrdered);
    }

    public static boolean isDuration(RelDataType type) {
        return type.getSqlTypeName() == SqlTypeName.INTERVAL_DAY_SECOND;
    }

    /** Whether it is a number to a user, which an interval is not, though its kind is one. */
    public static boolean isNumber(RelDataType type) {
        return Kind.of(type).isNumber() && !isDuration(type);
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
        if (type instanceof RichType rich) {
            return rich.name();
        }
        Carrier carrier = Carrier.of(type);
        return switch (carrier) {
            case DECIMAL -> "DECIMAL(" + type.getPrecision() + ", " + type.getScale() + ")";
            case BIGINT -> isDuration(type) ? "INTERVAL" : "BIGINT";
            case TEXT -> "VARCHAR";
            case BINARY -> "VARBINARY";
            case INSTANT -> "TIMESTAMP WITH TIME ZONE";
            case BOOLEAN, INTEGER, REAL, DOUBLE, DATE, TIME, TIMESTAMP -> carrier.name();
        };
    }

    /** The name for a message, in which a long list of labels or fields is cut. */
    public static String shortName(RelDataType type) {
        return Ascii.truncate(isInterval(type) ? "INTERVAL" : name(type), SHORT_NAME, "...");
    }

    private static RelDataType rich(Kind kind) {
        return new RichType(kind, List.of(), List.of());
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
