package dev.mullion.engine.stored.local;

import com.fasterxml.jackson.annotation.JsonIncludeProperties;
import dev.mullion.engine.access.Audience;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Sink;
import dev.mullion.engine.source.TableName;
import dev.mullion.engine.store.StoreRows;
import dev.mullion.engine.store.StoreTable;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Column;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/**
 * A table of {@code local}, as the store keeps it.
 *
 * @param stored its name in the store
 * @param types as {@link Types#name} gives them
 * @param origins the tables that its rows were computed from
 * @param saved null for the sink of a continuous query
 */
@JsonIncludeProperties({"name", "stored", "labels", "types", "origins", "saved"})
record LocalTable(
        String name,
        String stored,
        List<String> labels,
        List<String> types,
        List<TableName> origins,
        @Nullable Saved saved)
        implements StoreTable {
    /**
     * What a table has that a user saved.
     *
     * @param policies a digest of those under which all its rows were read; empty if they were not the same for all
     */
    record Saved(String maker, Audience audience, String policies) {}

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

    LocalTable with(List<TableName> moreOrigins, @Nullable Saved other) {
        return new LocalTable(
                name,
                stored,
                labels,
                types,
                Each.concat(origins, moreOrigins).stream().distinct().toList(),
                other);
    }

    /** A table of a new name in the store. */
    static LocalTable of(Sink.Target target, List<TableName> origins, @Nullable Saved saved) {
        return new LocalTable(
                target.table(),
                "local_" + UUID.randomUUID().toString().replace("-", ""),
                Each.map(target.columns(), Column::name),
                Each.map(target.columns(), column -> Types.name(column.type())),
                origins,
                saved);
    }

    String creation() {
        return "CREATE TABLE " + stored + " (" + StoreRows.definitions(Each.map(types, StoreRows::type)) + ")";
    }
}
