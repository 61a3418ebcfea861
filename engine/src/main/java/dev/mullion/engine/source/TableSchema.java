package dev.mullion.engine.source;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import dev.mullion.plan.Column;
import dev.mullion.plan.SourceTable;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.schema.Table;
import org.apache.calcite.schema.impl.AbstractSchema;

/** One schema of a source, as one {@link Inquiry} finds it. A table is described only when it is asked for. */
public abstract class TableSchema extends AbstractSchema {
    /** With fewer tables than this, describing each is quicker than asking for the {@link #knownColumns}. */
    public static final int BULK_FROM = 20;

    private final Supplier<Set<String>> names = Suppliers.memoize(this::list);

    /** A schema whose tables are already known by name. */
    public static TableSchema of(Collection<String> names, Function<String, SourceTable> tables) {
        return new TableSchema() {
            @Override
            protected Set<String> list() {
                return ImmutableSet.copyOf(names);
            }

            @Override
            protected SourceTable describe(String name) {
                return tables.apply(name);
            }
        };
    }

    /** The names of its tables and views. */
    protected abstract Set<String> list();

    /** One of those, spelled exactly. */
    protected abstract SourceTable describe(String name);

    public final Set<String> names() {
        return names.get();
    }

    /** The names of those that are views. */
    public Set<String> viewNames() {
        return Set.of();
    }

    /** The columns of as many tables as the source can describe in one go. */
    public Map<String, List<Column>> knownColumns() {
        return Map.of();
    }

    /** The table that has exactly this name. */
    public final Optional<SourceTable> table(String name) {
        return Optional.ofNullable((SourceTable) tables().get(name));
    }

    @Override
    protected final Map<String, Table> getTableMap() {
        return Maps.asMap(names.get(), this::describe);
    }
}
