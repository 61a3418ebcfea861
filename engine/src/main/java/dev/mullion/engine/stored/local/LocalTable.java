package dev.mullion.engine.stored.local;

import com.fasterxml.jackson.annotation.JsonIncludeProperties;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.TableName;
import dev.mullion.engine.store.StoreRows;
import dev.mullion.engine.store.StoreTable;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Column;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;

/**
 * A table of {@code local}, as the store keeps it.
 *
 * @param stored its name in the store
 * @param types as {@link Types#name} gives them
 * @param origins the tables that its rows were computed from
 */
@JsonIncludeProperties({"name", "stored", "labels", "types", "origins"})
record LocalTable(String name, String stored, List<String> labels, List<String> types, List<TableName> origins)
        implements StoreTable {
    @Override
    public String source() {
        return Catalog.LOCAL;
    }

    @Override
    public String schema() {
        return Catalog.LOCAL;
    }

    @Override
    public List<Column> columns() {
        return Each.index(labels.size(), index -> new Column(labels.get(index), type(index), true));
    }

    /** A column may have been widened since the reader's query was planned. */
    @Override
    public Reading read(QueryScope outer) {
        String query = IntStream.range(0, labels.size())
                .mapToObj(index -> "CAST(" + StoreRows.name(index) + " AS " + StoreRows.typeName(type(index)) + ")")
                .collect(Collectors.joining(", ", "SELECT ", " FROM " + stored));
        return (transaction, scope) -> query;
    }

    RelDataType type(int column) {
        return StoreRows.type(types.get(column));
    }

    int indexOf(String column) {
        return labels.indexOf(new Name(column, false)
                .among(labels)
                .orElseThrow(() -> ErrorCode.TYPE_MISMATCH.error("local." + name + " has no column " + column)));
    }
}
