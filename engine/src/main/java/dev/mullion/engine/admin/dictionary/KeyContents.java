package dev.mullion.engine.admin.dictionary;

import com.google.common.base.Ascii;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.mullion.engine.source.Declarations;
import dev.mullion.engine.value.routine.CatalogRoutines;
import dev.mullion.plan.Each;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** The contents of the tables about keys, in both schemas. */
record KeyContents(Inventory inventory) {
    private static final String USUAL_ACTION = "NO ACTION";
    private static final Map<String, String> ACTION_LETTERS =
            Map.of(USUAL_ACTION, "a", "RESTRICT", "r", "CASCADE", "c", "SET NULL", "n", "SET DEFAULT", "d");

    /** A key's column, with its place in the key from 1. */
    private record Part(Constraint key, int place, String name) {}

    Map<String, Supplier<Contents<?, ?>>> byName() {
        return Map.of(
                "pg_constraint",
                this::constraints,
                "pg_index",
                this::indexes,
                "pg_indexes",
                () -> Contents.of(indexed())
                        .with("schemaname", key -> key.namespace().name())
                        .with("tablename", key -> key.table().name())
                        .with("indexname", Constraint::name)
                        .with("indexdef", KeyContents::indexDefinition),
                "mullion_keys",
                () -> Contents.of(inventory.constraints())
                        .with("oid", Constraint::oid)
                        .with("definition", this::definition)
                        .with(
                                "index_oid",
                                key -> key.index().map(ListedRelation::oid).orElse(null))
                        .with("index_definition", KeyContents::indexDefinition)
                        .with("spelled", key -> Each.map(key.columns(), CatalogRoutines::quoted)),
                "table_constraints",
                () -> named(inventory.constraints(), Constraint::table)
                        .with("constraint_type", Constraint::words)
                        .with("nulls_distinct", key -> key.key().sort() == Declarations.Sort.UNIQUE ? "YES" : null),
                "key_column_usage",
                this::keyColumns,
                "constraint_column_usage",
                () -> named(inventory.constraints(), key -> key.target().orElse(key.table()))
                        .forEach(
                                _key -> List.of(),
                                key -> key.target().isPresent() ? key.targetColumns() : key.columns())
                        .withDetail("column_name", name -> name),
                "referential_constraints",
                this::references);
    }

    private Contents<?, ?> constraints() {
        Function<Constraint, Optional<Constraint>> unique = uniqueKeys();
        return Contents.of(inventory.constraints())
                .with("oid", Constraint::oid)
                .with("conname", Constraint::name)
                .with("connamespace", key -> key.namespace().oid())
                .with("contype", key -> Ascii.toLowerCase(key.words().substring(0, 1)))
                .with("conrelid", key -> key.table().oid())
                .with(
                        "conindid",
                        key -> unique.apply(key)
                                .flatMap(Constraint::index)
                                .map(ListedRelation::oid)
                                .orElse(0))
                .with("confrelid", key -> key.target().map(ListedRelation::oid).orElse(0))
                .with(
                        "confupdtype",
                        key -> key.key()
                                .target()
                                .map(Declarations.Target::onUpdate)
                                .map(ACTION_LETTERS::get)
                                .orElse(" "))
                .with(
                        "confdeltype",
                        key -> key.key()
                                .target()
                                .map(Declarations.Target::onDelete)
                                .map(ACTION_LETTERS::get)
                                .orElse(" "))
                .with("confmatchtype", key -> key.target().isPresent() ? "s" : " ")
                .forEach(
                        key -> Each.concat(
                                List.of(key.table()), key.target().stream().toList()),
                        List::of)
                .withDetail("conkey", key -> places(key.table(), key.columns()))
                .withDetail(
                        "confkey",
                        key -> key.target()
                                .map(target -> places(target, key.targetColumns()))
                                .orElse(null));
    }

    private Contents<?, ?> indexes() {
        return Contents.of(indexed())
                .with("indexrelid", key -> key.index().orElseThrow().oid())
                .with("indrelid", key -> key.table().oid())
                .with("indnatts indnkeyatts", key -> key.columns().size())
                .with("indisprimary", key -> key.key().sort() == Declarations.Sort.PRIMARY)
                .with("indcollation indclass indoption", key -> Each.map(key.columns(), _column -> 0))
                .forEach(key -> List.of(key.table()), List::of)
                .withDetail("indkey", key -> places(key.table(), key.columns()));
    }

    private Contents<?, ?> keyColumns() {
        Function<Constraint, Optional<Constraint>> unique = uniqueKeys();
        return named(inventory.constraints(), Constraint::table)
                .forEach(
                        _key -> List.of(),
                        key -> Each.index(
                                key.columns().size(),
                                index -> new Part(key, index + 1, key.columns().get(index))))
                .withDetail("column_name", Part::name)
                .withDetail("ordinal_position", Part::place)
                .withDetail(
                        "position_in_unique_constraint",
                        part -> part.key().target().isEmpty()
                                ? null
                                : unique.apply(part.key())
                                        .map(other -> other.columns()
                                                        .indexOf(part.key()
                                                                .targetColumns()
                                                                .get(part.place() - 1))
                                                + 1)
                                        .orElse(part.place()));
    }

    private Contents<?, ?> references() {
        Function<Constraint, Optional<Constraint>> unique = uniqueKeys();
        return Contents.of(
                        Each.filter(inventory.constraints(), key -> key.target().isPresent()))
                .withPlace("constraint", Constraint::namespace, Constraint::name)
                .withPlace(
                        "unique_constraint",
                        key -> key.target().orElseThrow().namespace(),
                        key -> unique.apply(key).map(Constraint::name).orElse(null))
                .with("update_rule", key -> key.key().target().orElseThrow().onUpdate())
                .with("delete_rule", key -> key.key().target().orElseThrow().onDelete());
    }

    private static Contents<Constraint, Constraint> named(
            List<Constraint> keys, Function<Constraint, ListedRelation> table) {
        return Contents.of(keys)
                .withPlace("constraint", Constraint::namespace, Constraint::name)
                .withPlace(
                        "table",
                        key -> table.apply(key).namespace(),
                        key -> table.apply(key).name());
    }

    private List<Constraint> indexed() {
        return Each.filter(inventory.constraints(), key -> key.index().isPresent());
    }

    /** From a foreign key to the key that it refers to, and from any other to itself. */
    private Function<Constraint, Optional<Constraint>> uniqueKeys() {
        ListMultimap<ListedRelation, Constraint> byTable = Multimaps.index(indexed(), Constraint::table);
        return key -> key.target().isEmpty()
                ? Optional.of(key)
                : Each.first(
                        byTable.get(key.target().get()),
                        other -> Set.copyOf(other.columns()).equals(Set.copyOf(key.targetColumns())));
    }

    private List<Integer> places(ListedRelation table, List<String> columns) {
        return Each.map(columns, column -> inventory.place(table, column));
    }

    private String definition(Constraint key) {
        return key.words() + " " + list(key.columns())
                + key.key()
                        .target()
                        .map(target -> " REFERENCES "
                                + inventory.visibility().spelled(key.target().orElseThrow()) + list(key.targetColumns())
                                + action("UPDATE", target.onUpdate()) + action("DELETE", target.onDelete()))
                        .orElse("");
    }

    private static String action(String event, String action) {
        return action.equals(USUAL_ACTION) ? "" : " ON " + event + " " + action;
    }

    private static String indexDefinition(Constraint key) {
        return "CREATE UNIQUE INDEX " + CatalogRoutines.quoted(key.name()) + " ON "
                + key.table().qualifiedName() + " USING btree " + list(key.columns());
    }

    private static String list(List<String> columns) {
        return "(" + Each.text(columns, CatalogRoutines::quoted) + ")";
    }
}
