package dev.mullion.plan.type;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import org.apache.calcite.rel.type.RelDataType;

/**
 * How a value is held in Java, in a batch and on its way to a client. Infinite dates and times are the {@code MIN} and {@code MAX} of their class.
 */
public enum Carrier {
    BOOLEAN(Boolean.class),
    INTEGER(Integer.class),
    BIGINT(Long.class),
    /** Values have exactly the scale of their type. */
    DECIMAL(BigDecimal.class),
    REAL(Float.class),
    DOUBLE(Double.class),
    /** Also every {@linkplain Kind#isRich rich} kind. */
    TEXT(String.class),
    BINARY(byte[].class),
    DATE(LocalDate.class),
    TIME(LocalTime.class),
    TIMESTAMP(LocalDateTime.class),
    INSTANT(Instant.class);

    private final Class<?> javaClass;

    Carrier(Class<?> javaClass) {
        this.javaClass = javaClass;
    }

    public static Carrier of(RelDataType type) {
        return Kind.of(type).carrier();
    }

    public Class<?> javaClass() {
        return javaClass;
    }
}
