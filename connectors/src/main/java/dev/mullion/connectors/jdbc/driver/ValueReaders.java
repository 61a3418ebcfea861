package dev.mullion.connectors.jdbc.driver;

import dev.mullion.engine.batch.Batch;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Kind;
import java.math.RoundingMode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** Reads values by plain JDBC. Times are asked for as {@code java.time} classes, which know nothing of the JVM's zone. */
public final class ValueReaders {
    private static final Set<Integer> NARROW_INTEGERS =
            Set.of(java.sql.Types.TINYINT, java.sql.Types.SMALLINT, java.sql.Types.INTEGER);

    private ValueReaders() {}

    /** Reads a column of this JDBC type as the planned type. */
    public static ValueReader standard(int jdbcType, int column, RelDataType type) {
        Kind kind = Kind.of(type);
        if (kind.carrier() == Carrier.TEXT) {
            return rows -> rows.getString(column);
        }
        if (kind == Kind.BINARY) {
            return rows -> rows.getBytes(column);
        }
        if (kind.isInteger() && NARROW_INTEGERS.contains(jdbcType)) {
            return new Integers(column, kind);
        }
        if (kind == Kind.DOUBLE && jdbcType == java.sql.Types.DOUBLE) {
            return new Doubles(column);
        }
        return converting(natural(jdbcType, column), type);
    }

    /** Makes what another reader gives fit the type. */
    public static ValueReader converting(ValueReader raw, RelDataType type) {
        return converting(raw, new Conversion(type, RoundingMode.HALF_UP));
    }

    public static ValueReader converting(ValueReader raw, Conversion conversion) {
        return rows -> {
            Object value = raw.read(rows);
            return value == null ? null : conversion.apply(value);
        };
    }

    /** The value as the source has it. Drivers disagree on which integer types are signed, so all are read wide. */
    private static ValueReader natural(int jdbcType, int column) {
        return switch (jdbcType) {
            case java.sql.Types.TINYINT, java.sql.Types.SMALLINT, java.sql.Types.INTEGER ->
                rows -> {
                    long value = rows.getLong(column);
                    return rows.wasNull() ? null : value;
                };
            case java.sql.Types.CHAR, java.sql.Types.VARCHAR, java.sql.Types.LONGVARCHAR, java.sql.Types.CLOB ->
                rows -> rows.getString(column);
            case java.sql.Types.DATE -> rows -> rows.getObject(column, LocalDate.class);
            case java.sql.Types.TIME -> rows -> rows.getObject(column, LocalTime.class);
            case java.sql.Types.TIMESTAMP -> rows -> rows.getObject(column, LocalDateTime.class);
            case java.sql.Types.TIMESTAMP_WITH_TIMEZONE -> rows -> rows.getObject(column, OffsetDateTime.class);
            default -> rows -> rows.getObject(column);
        };
    }

    private record Integers(int position, Kind kind) implements ValueReader {
        @Override
        public @Nullable Object read(ResultSet rows) throws SQLException {
            long value = fitting(rows);
            if (rows.wasNull()) {
                return null;
            }
            return kind == Kind.INTEGER ? (Object) (int) value : (Object) value;
        }

        @Override
        public void copy(ResultSet rows, Batch batch, int column) throws SQLException {
            long value = fitting(rows);
            if (!rows.wasNull()) {
                batch.setLong(column, value);
            }
        }

        private long fitting(ResultSet rows) throws SQLException {
            long value = rows.getLong(position);
            if (kind == Kind.INTEGER && value != (int) value) {
                throw new UnfitValue(value);
            }
            return value;
        }
    }

    private record Doubles(int position) implements ValueReader {
        @Override
        public @Nullable Object read(ResultSet rows) throws SQLException {
            double value = rows.getDouble(position);
            return rows.wasNull() ? null : value;
        }

        @Override
        public void copy(ResultSet rows, Batch batch, int column) throws SQLException {
            double value = rows.getDouble(position);
            if (!rows.wasNull()) {
                batch.setDouble(column, value);
            }
        }
    }
}
