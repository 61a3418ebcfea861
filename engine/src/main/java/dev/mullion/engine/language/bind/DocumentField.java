package dev.mullion.engine.language.bind;

import dev.mullion.plan.DocumentTable;
import dev.mullion.plan.Each;
import dev.mullion.plan.SourceTable;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;

/**
 * Where in a table's documents a column's values come from.
 *
 * @param path the stored names that lead there; arrays on the way have none
 * @param open whether it came with all the other fields of its table, unlisted, so that more may stand beside it
 */
record DocumentField(DocumentTable table, List<String> path, RelDataType type, boolean open) {
    static DocumentField column(DocumentTable table, Field column) {
        return new DocumentField(table, List.of(column.name()), column.type(), true);
    }

    DocumentField listed() {
        return new DocumentField(table, path, type, false);
    }

    DocumentField member(String name, RelDataType inner) {
        return new DocumentField(table, Each.concat(path, List.of(name)), inner, false);
    }

    /** What unnesting gives. Anything but an array counts as an array of itself. */
    DocumentField element() {
        return new DocumentField(table, path, Kind.of(type) == Kind.ARRAY ? Types.element(type) : type, false);
    }

    /** How a misfit here is named; empty if it reads as NULL. */
    String place() {
        return table.misfitAsNull() ? "" : "field " + String.join(".", path) + " of " + tableName(table);
    }

    static String tableName(SourceTable table) {
        return table.source() + "." + table.name();
    }
}
