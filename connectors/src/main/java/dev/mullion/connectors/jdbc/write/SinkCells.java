package dev.mullion.connectors.jdbc.write;

import dev.mullion.dialects.capability.Refusal;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.value.Decimals;
import dev.mullion.plan.Column;
import dev.mullion.plan.Digits;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.Values;
import java.math.BigDecimal;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Predicate;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** How a sink's columns are declared, and its values written, in one database. */
record SinkCells(WritableDatabase database) {
    private static final int LEAST_DIGITS = 6;

    /** Well under the least that any of the databases takes in one statement. */
    private static final int STATEMENT_CHARACTERS = 200_000;

    /** Adds rows whose values have some types to those columns of a table, many in one statement. */
    void insert(WriteConnection loan, String table, List<Column> columns, List<RelDataType> types, Batch rows) {
        String start = "INSERT INTO " + table + " (" + names(columns) + ") VALUES ";
        StringJoiner values = new StringJoiner(", ");
        for (int row = 0; row < rows.size(); row++) {
            StringJoiner tuple = new StringJoiner(", ", "(", ")");
            for (int column = 0; column < rows.width(); column++) {
                Object value = rows.get(row, column);
                checkDigits(columns.get(column), value);
                tuple.add(literal(value, types.get(column)));
            }
            values.add(tuple.toString());
            if (values.length() > STATEMENT_CHARACTERS || row == rows.size() - 1) {
                loan.update(start + values);
                values = new StringJoiner(", ");
            }
        }
    }

    /** Fails for a decimal, of a type that must stay exact, that has more digits than the database keeps of any. */
    void requireDigits(List<Column> columns, Batch rows, Predicate<RelDataType> exact) {
        int most = database.writing().decimalDigits();
        for (int column = 0; column < columns.size(); column++) {
            boolean checked = Kind.of(rows.type(column)) == Kind.DECIMAL && exact.test(rows.type(column));
            for (int row = 0; checked && row < rows.size(); row++) {
                if (rows.get(row, column) instanceof BigDecimal number
                        && number.stripTrailingZeros().precision() > most) {
                    throw ErrorCode.INVALID_VALUE.error(
                            database.dialect().title() + " keeps " + most + " digits of a decimal, so column "
                                    + columns.get(column).name() + " cannot hold " + Values.text(number)
                                    + "; ROUND it, or CAST it to VARCHAR");
                }
            }
        }
    }

    String names(List<Column> columns) {
        return Each.text(columns, column -> database.dialect().quote(column.name()));
    }

    String typeName(RelDataType type) {
        return database.writing().columnType(type, database.dialect());
    }

    String literal(@Nullable Object value, RelDataType type) {
        if (value == null) {
            return "NULL";
        }
        boolean asText = switch (Carrier.of(type)) {
            case DECIMAL, DATE, TIME, TIMESTAMP, INSTANT -> database.writing().holdsValuesAsText();
            case BOOLEAN, INTEGER, BIGINT, REAL, DOUBLE, TEXT, BINARY -> false;
        };
        try {
            if (asText && Values.isInfinite(value)) {
                throw new Refusal(database.dialect().title() + " has no infinite times");
            }
            // A constant with no cast is taken by a column of any type that is written as text.
            if (value instanceof String written) {
                return database.dialect()
                        .literal(written, Types.TEXT, database.version())
                        .replaceFirst("(?<=')::text$", "");
            }
            return asText ? text(Values.text(value)) : database.dialect().literal(value, type, database.version());
        } catch (Refusal refusal) {
            throw ErrorCode.INVALID_VALUE.error("source " + database.source().name() + " cannot hold "
                    + Values.text(value) + ": " + refusal.reason());
        }
    }

    String text(String value) {
        return literal(value, Types.TEXT);
    }

    /**
     * Whether a column takes a value with no loss but a floating-point number's. The database checks the range, and
     * {@link SecondDigits} a time's decimals. A number whose scale is a guess may be rounded, as far as {@link #checkDigits} allows.
     */
    boolean holds(RelDataType column, RelDataType value) {
        Kind target = Kind.of(column);
        Kind source = Kind.of(value);
        if (source.isNumber()) {
            int scale = source.isFloating() ? 1 : Types.scale(value);
            return target.isFloating()
                    || (target.isExactNumber()
                            && Types.scale(column)
                                    >= (Digits.mayOverflow(value) ? Math.min(scale, Types.USUAL_SCALE) : scale));
        }
        return target == source
                || (target.carrier() == Carrier.TEXT && source.carrier() == Carrier.TEXT)
                || (target == Kind.TIMESTAMP && (source == Kind.DATE || source == Kind.INSTANT))
                || (source == Kind.BOOLEAN
                        && target.isInteger()
                        && database.writing().holdsBooleansAsIntegers());
    }

    /** Fails for a number of which the column would keep too little. */
    private static void checkDigits(Column column, @Nullable Object value) {
        int scale = Types.scale(column.type());
        if (value instanceof BigDecimal number
                && Kind.of(column.type()).isExactNumber()
                && Decimals.decimals(number) > scale
                && Decimals.magnitude(number) + scale < LEAST_DIGITS) {
            throw ErrorCode.INVALID_VALUE.error("column " + column.name() + " is " + Types.name(column.type())
                    + ", and cannot hold " + Values.text(number) + "; give it more decimals, or ROUND the value");
        }
    }
}
