package dev.mullion.engine.admin.dictionary;

import com.google.common.base.Preconditions;
import com.google.common.base.Splitter;
import com.google.common.collect.Sets;
import dev.mullion.engine.value.Json;
import dev.mullion.engine.value.NestedElements;
import dev.mullion.plan.Column;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/**
 * How the rows of a table of the dictionary follow from some objects. Only the columns that a query reads are computed.
 *
 * @param <T> an object that is known without describing any table
 * @param <D> a detail of one, which gives a row, and for which a table may have to be described
 */
record Contents<T, D>(
        List<T> objects,
        Map<String, Cell<T>> outline,
        Function<T, List<ListedRelation>> needs,
        Function<T, List<D>> details,
        Map<String, Cell<D>> detailed) {
    /** Gives a value of the column's Java class, or a list for an array. */
    @FunctionalInterface
    interface Cell<T> {
        @Nullable
        Object of(T object);
    }

    /** A row for each object. */
    static <T> Contents<T, T> of(List<T> objects) {
        return new Contents<>(objects, Map.of(), _object -> List.of(), List::of, Map.of());
    }

    /** A row for each detail of each object. */
    <E> Contents<T, E> forEach(Function<T, List<ListedRelation>> described, Function<T, List<E>> found) {
        return new Contents<>(objects, outline, described, found, Map.of());
    }

    /** With a column, or several with spaces between their names, that follows from the object. */
    Contents<T, D> with(String columns, Cell<T> cell) {
        return new Contents<>(objects, plus(outline, columns, cell), needs, details, detailed);
    }

    /** The same for one that follows from the detail. */
    Contents<T, D> withDetail(String columns, Cell<D> cell) {
        return new Contents<>(objects, outline, needs, details, plus(detailed, columns, cell));
    }

    /** With the columns that say, as information_schema does, where something is; their names end in catalog, schema and name. */
    Contents<T, D> withPlace(String prefix, Function<T, Namespace> namespace, Cell<T> name) {
        return with(prefix + "_catalog", object -> namespace.apply(object).catalog())
                .with(prefix + "_schema", object -> namespace.apply(object).standardName())
                .with(prefix + "_name", name);
    }

    /** The tables that the objects at these places need described. */
    List<ListedRelation> needed(List<Integer> places) {
        return places.stream()
                .flatMap(place -> needs.apply(objects.get(place)).stream())
                .distinct()
                .toList();
    }

    /** The value that all the rows of an object have in a column of the outline. */
    @Nullable
    Object outlined(int place, Column column) {
        return carried(Objects.requireNonNull(outline.get(column.name())).of(objects.get(place)), column.type());
    }

    /** The rows of the objects at these places. */
    List<List<@Nullable Object>> rows(DictionaryTable table, List<Column> columns, List<Integer> places) {
        Set<String> unknown = Sets.difference(
                Sets.union(outline.keySet(), detailed.keySet()), Set.copyOf(Each.map(table.columns(), Column::name)));
        Preconditions.checkState(unknown.isEmpty(), "%s has no %s", table.name(), unknown);
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (int place : places) {
            for (D detail : details.apply(objects.get(place))) {
                List<@Nullable Object> row = new ArrayList<>(columns.size());
                for (Column column : columns) {
                    Cell<D> cell = detailed.get(column.name());
                    row.add(
                            cell != null
                                    ? carried(cell.of(detail), column.type())
                                    : outline.containsKey(column.name())
                                            ? outlined(place, column)
                                            : table.constants().get(column.name()));
                }
                rows.add(row);
            }
        }
        return rows;
    }

    private static @Nullable Object carried(@Nullable Object value, RelDataType type) {
        return value instanceof List<?> elements
                ? new Json.Items(Each.map(elements, element -> NestedElements.write(element, Types.element(type))))
                        .compact()
                : value;
    }

    private static <C> Map<String, C> plus(Map<String, C> cells, String columns, C cell) {
        Map<String, C> more = new HashMap<>(cells);
        Splitter.on(' ').split(columns).forEach(column -> more.put(column, cell));
        return more;
    }
}
