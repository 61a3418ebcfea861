package dev.mullion.engine.session;

import dev.mullion.plan.Each;
import dev.mullion.plan.type.Kind;
import java.util.EnumSet;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;

/** How times travel to a client whose protocol has only milliseconds. */
public enum Timestamps {
    /** As the protocol's own types. A value that would be cut is an error. */
    NATIVE,
    TEXT,
    /** As the protocol's own types, cut. */
    MILLIS;

    public boolean asText(RelDataType type) {
        return this == TEXT
                && EnumSet.of(Kind.TIME, Kind.TIMESTAMP, Kind.INSTANT).contains(Kind.of(type));
    }

    public List<ResultColumn> mark(List<ResultColumn> columns) {
        return Each.map(columns, column -> new ResultColumn(column.label(), column.type(), this, column.fixedDigits()));
    }
}
