package dev.mullion.engine.admin.dictionary;

import dev.mullion.engine.value.PostgreSqlType;
import dev.mullion.plan.Column;
import dev.mullion.plan.Each;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;

/** A column of a relation, with its number from 1. */
record Attribute(int number, Column column) {
    static List<Attribute> of(List<Column> columns) {
        return Each.index(columns.size(), index -> new Attribute(index + 1, columns.get(index)));
    }

    RelDataType type() {
        return column.type();
    }

    boolean isArray() {
        return PostgreSqlType.isArray(type());
    }

    /** Its type, or that of its elements. */
    PostgreSqlType sentAs() {
        return PostgreSqlType.of(type());
    }
}
