package dev.mullion.engine.stored.saved;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.session.ResultColumn;
import dev.mullion.engine.value.TextValues;
import dev.mullion.plan.Column;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.Values;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;

/** Gives a query's rows the types of the columns that take them, and fails for a value that this would change. */
record InsertedRows(List<ResultColumn> given, List<Column> target, ZoneId zone) {
    /** Fails for a column whose values could never fit. */
    InsertedRows {
        if (given.size() != target.size()) {
            throw ErrorCode.TYPE_MISMATCH.error(
                    "the query gives " + given.size() + " columns, and " + target.size() + " are written");
        }
        for (int place = 0; place < given.size(); place++) {
            RelDataType from = given.get(place).type();
            Column to = target.get(place);
            if (!mayFit(from, to.type())) {
                throw ErrorCode.TYPE_MISMATCH.error("column " + to.name() + " is " + Types.shortName(to.type())
                        + ", which does not hold " + Types.shortName(from) + "; CAST the value");
            }
        }
    }

    Batch convert(Batch rows) {
        List<RelDataType> types = Each.map(target, Column::type);
        if (rows.types().equals(types)) {
            return rows;
        }
        Batch converted = new Batch(types);
        for (int row = 0; row < rows.size(); row++) {
            converted.addRow();
            for (int place = 0; place < types.size(); place++) {
                Object value = rows.get(row, place);
                converted.set(
                        place,
                        value == null ? null : convert(value, given.get(place).type(), target.get(place)));
            }
        }
        return converted;
    }

    private static boolean mayFit(RelDataType from, RelDataType to) {
        return Types.name(from).equals(Types.name(to))
                || Kind.of(from) == Kind.TEXT
                || (Types.isNumber(from) && Types.isNumber(to))
                || (Kind.of(from) == Kind.DATE && Kind.of(to) == Kind.TIMESTAMP)
                || (Kind.of(from) == Kind.of(to) && Kind.of(to).isRich());
    }

    private Object convert(Object value, RelDataType from, Column to) {
        if (from.equals(to.type()) || Types.name(from).equals(Types.name(to.type()))) {
            return value;
        }
        String text = Values.text(value, from, zone);
        Object converted = TextValues.parse(text, to.type(), zone);
        boolean rounded = Types.isNumber(to.type())
                && Double.isFinite(((Number) converted).doubleValue())
                && new BigDecimal(text.strip()).compareTo(new BigDecimal(Values.text(converted))) != 0;
        if (rounded) {
            throw ErrorCode.INVALID_VALUE.error("column " + to.name() + " is " + Types.name(to.type())
                    + ", and cannot hold " + text + " exactly; ROUND or CAST the value");
        }
        return converted;
    }
}
