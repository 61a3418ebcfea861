package dev.mullion.connectors.jdbc.sqlite;

import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.sql.SQLException;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** The operands of one call from SQL, as {@link SqliteEncoding} holds them. */
record SqliteOperands(int count, Fetch fetch) {
    /** Fetches an operand from SQLite: a Long, a Double, a String, bytes or null. */
    @FunctionalInterface
    interface Fetch {
        @Nullable
        Object get(int index) throws SQLException;
    }

    /** Thrown for a NULL operand that a function asked for as a value, which makes the function's result NULL. */
    static final class NullOperand extends RuntimeException {
        private static final long serialVersionUID = 1;

        private NullOperand() {
            super(null, null, false, false);
        }
    }

    @Nullable
    Object nullable(int index) {
        try {
            return fetch.get(index);
        } catch (SQLException failure) {
            throw new IllegalStateException("SQLite did not give operand " + index, failure);
        }
    }

    Object held(int index) {
        Object held = nullable(index);
        if (held == null) {
            throw new NullOperand();
        }
        return held;
    }

    long whole(int index) {
        return (Long) held(index);
    }

    int integer(int index) {
        return Math.toIntExact(whole(index));
    }

    double floating(int index) {
        return SqliteEncoding.floating(held(index));
    }

    /** A decimal or an integer. */
    BigDecimal exact(int index) {
        Object held = held(index);
        return held instanceof Long whole ? BigDecimal.valueOf(whole) : DecimalKey.decode((byte[]) held);
    }

    String text(int index) {
        return (String) held(index);
    }

    /** A number of any kind. */
    Object number(int index) {
        Object held = held(index);
        return held instanceof byte[] key ? DecimalKey.decode(key) : held instanceof String ? Double.NaN : held;
    }

    Object value(int index, RelDataType type) {
        return SqliteEncoding.decode(held(index), type);
    }

    /** The type whose precision is this operand, and whose scale the next. */
    RelDataType decimalType(int index) {
        return Types.decimal(integer(index), integer(index + 1));
    }
}
