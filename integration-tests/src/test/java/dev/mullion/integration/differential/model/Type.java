package dev.mullion.integration.differential.model;

import java.util.List;
import java.util.UUID;

/** The type of a value. A decimal has only its usual scale: what is computed may take up to 38 digits. */
public record Type(Family family, int scale) {
    public static final Type INTEGER = new Type(Family.INTEGER, 0);
    public static final Type BIGINT = new Type(Family.BIGINT, 0);
    public static final Type DOUBLE = new Type(Family.DOUBLE, 0);
    public static final Type ESTIMATE = new Type(Family.ESTIMATE, 0);
    public static final Type TEXT = new Type(Family.TEXT, 0);
    public static final Type BOOLEAN = new Type(Family.BOOLEAN, 0);
    public static final Type DATE = new Type(Family.DATE, 0);
    public static final Type TIMESTAMP = new Type(Family.TIMESTAMP, 0);
    public static final Type INTERVAL = new Type(Family.INTERVAL, 0);
    public static final Type INSTANT = new Type(Family.INSTANT, 0);
    public static final Type UUID = new Type(Family.UUID, 0);
    public static final Type INET = new Type(Family.INET, 0);
    public static final Type ENUM = new Type(Family.ENUM, 0);
    public static final Type CITEXT = new Type(Family.CITEXT, 0);
    public static final Type PERIOD = new Type(Family.PERIOD, 0);
    public static final Type JSON = new Type(Family.JSON, 0);
    public static final Type ARRAY = new Type(Family.ARRAY, 0);

    /** The one enum's, in their order. */
    public static final List<String> LABELS = List.of("low", "Mid", "high", "TOP");

    /** All exact numbers are held as BigDecimal. */
    public enum Family {
        INTEGER,
        BIGINT,
        DECIMAL,
        DOUBLE,
        /** A double whose last digits depend on who computes it, so that a query may show it but not build on it. */
        ESTIMATE,
        TEXT,
        BOOLEAN,
        DATE,
        TIMESTAMP,
        /** A constant {@link Span}. */
        INTERVAL,
        INSTANT,
        /** From here on, values are {@link Rich}. */
        UUID,
        INET,
        ENUM,
        CITEXT,
        /** An interval as a stored and computed value. */
        PERIOD,
        JSON,
        /** Of integers. */
        ARRAY
    }

    public static Type decimal(int scale) {
        return new Type(Family.DECIMAL, scale);
    }

    public boolean isInteger() {
        return family == Family.INTEGER || family == Family.BIGINT;
    }

    public boolean isExact() {
        return isInteger() || family == Family.DECIMAL;
    }

    public boolean isNumber() {
        return isExact() || family == Family.DOUBLE;
    }

    public boolean isRich() {
        return family.compareTo(Family.UUID) >= 0;
    }

    public boolean isTime() {
        return family == Family.DATE || family == Family.TIMESTAMP;
    }

    /** Whether the two can be compared, or be branches of one CASE. */
    public boolean mixesWith(Type other) {
        return equals(other) || (isExact() && other.isExact()) || (isTime() && other.isTime());
    }

    /** The type that holds both. */
    public Type with(Type other) {
        if (equals(other)) {
            return this;
        }
        if (isTime()) {
            return TIMESTAMP;
        }
        if (!isExact() || !other.isExact()) {
            return DOUBLE;
        }
        return isInteger() && other.isInteger() ? BIGINT : decimal(Math.max(scale, other.scale));
    }

    public String sql(int precision) {
        return switch (family) {
            case DECIMAL -> "DECIMAL(" + precision + ", " + scale + ")";
            case TEXT -> "VARCHAR";
            case DOUBLE, ESTIMATE -> "DOUBLE PRECISION";
            case INSTANT -> "TIMESTAMP WITH TIME ZONE";
            case ENUM -> "ENUM('" + String.join("', '", LABELS) + "')";
            case PERIOD -> "INTERVAL";
            case JSON -> "JSONB";
            case ARRAY -> "INTEGER[]";
            case INTEGER, BIGINT, BOOLEAN, DATE, TIMESTAMP, INTERVAL, UUID, INET, CITEXT -> family.name();
        };
    }
}
