package dev.mullion.connectors.jdbc.write;

import dev.mullion.dialects.capability.Refusal;
import dev.mullion.dialects.type.Kind;
import dev.mullion.dialects.type.Types;
import dev.mullion.dialects.type.Values;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** How a sink's columns are declared, and its values written, in one database. */
record Cells(Writable database) {
    String typeName(RelDataType type) {
        Kind kind = Kind.of(type);
        if (isSqlite()) {
            // These are the names from which a SQLite source reads the type back.
            return kind == Kind.BINARY ? "BLOB" : Types.isInterval(type) ? "BIGINT" : Types.name(type);
        }
        boolean mySql = Writable.speaksMySql(database.dialect());
        return switch (kind) {
            case BOOLEAN, INTEGER, BIGINT -> kind.name();
            case TEXT ->
                mySql ? "LONGTEXT CHARACTER SET utf8mb4" : database.dialect().typeName(type);
            case BINARY -> mySql ? "LONGBLOB" : database.dialect().typeName(type);
            case DECIMAL, REAL, DOUBLE, DATE, TIME, TIMESTAMP, INSTANT ->
                database.dialect().typeName(type);
        };
    }

    String literal(@Nullable Object value, RelDataType type) {
        if (value == null) {
            return "NULL";
        }
        boolean asText = switch (Kind.of(type)) {
            case DECIMAL, DATE, TIME, TIMESTAMP, INSTANT -> isSqlite();
            case BOOLEAN, INTEGER, BIGINT, REAL, DOUBLE, TEXT, BINARY -> false;
        };
        try {
            if (asText && Values.isInfinite(value)) {
                throw new Refusal("SQLite has no infinite times");
            }
            return asText ? text(Values.text(value)) : database.dialect().literal(value, type, database.version());
        } catch (Refusal refusal) {
            throw new MullionException(
                    ErrorCode.INVALID_VALUE,
                    "source " + database.source().name() + " cannot hold " + Values.text(value) + ": "
                            + refusal.reason());
        }
    }

    String text(String value) {
        return literal(value, Types.TEXT);
    }

    /**
     * Whether a column takes a value with no loss but a floating-point number's. The database checks the range, and
     * {@link SecondDigits} a time's decimals.
     */
    boolean holds(RelDataType column, RelDataType value) {
        Kind target = Kind.of(column);
        Kind source = Kind.of(value);
        if (source.isNumber()) {
            int scale = source.isFloating() ? 1 : Types.scale(value);
            return target.isFloating() || (target.isExactNumber() && Types.scale(column) >= scale);
        }
        return target == source
                || (target == Kind.TIMESTAMP && (source == Kind.DATE || source == Kind.INSTANT))
                || (source == Kind.BOOLEAN && target.isInteger() && Writable.speaksMySql(database.dialect()));
    }

    boolean isSqlite() {
        return database.dialect().name().equals("sqlite");
    }
}
