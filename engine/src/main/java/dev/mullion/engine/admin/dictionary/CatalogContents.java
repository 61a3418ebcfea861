package dev.mullion.engine.admin.dictionary;

import com.google.common.collect.ImmutableMap;
import dev.mullion.engine.access.User;
import dev.mullion.engine.catalog.DefaultSchema;
import dev.mullion.engine.value.PostgreSqlType;
import dev.mullion.plan.Column;
import dev.mullion.plan.Each;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The contents of pg_catalog's tables, but for those about keys. The user is shown as the owner of everything. */
record CatalogContents(Inventory inventory) {
    /** A type, or the type of its arrays. */
    private record TypeEntry(PostgreSqlType type, boolean array) {
        /** In the order of {@link #STEMS}. */
        int routine(int job) {
            return FIRST_ROUTINE + (array ? 0 : List.of(PostgreSqlType.values()).indexOf(type) + 1) * JOBS.size() + job;
        }
    }

    /** A table or an index, with the key whose columns it has if it is an index. */
    private record Holder(int oid, ListedRelation table, Optional<Constraint> key) {}

    /** Drivers tell an array from any other type by the names of the functions that read and write it. */
    private static final List<String> STEMS =
            Each.concat(List.of("array_"), Each.map(List.of(PostgreSqlType.values()), PostgreSqlType::typeName));

    private static final List<String> JOBS = List.of("in", "out", "recv", "send");
    private static final int FIRST_ROUTINE = 14_000;
    private static final int BTREE = 403;

    Map<String, Supplier<Contents<?, ?>>> byName() {
        User user = inventory.user();
        return ImmutableMap.<String, Supplier<Contents<?, ?>>>builder()
                .put(
                        "pg_namespace",
                        () -> Contents.of(inventory.namespaces())
                                .with("oid", Namespace::oid)
                                .with("nspname", Namespace::name))
                .put("pg_class", this::classes)
                .put("pg_attribute", this::attributes)
                .put("pg_description", this::descriptions)
                .put("pg_type", CatalogContents::types)
                .put(
                        "pg_proc",
                        () -> Contents.of(Each.index(STEMS.size() * JOBS.size(), index -> index))
                                .with("oid", index -> FIRST_ROUTINE + index)
                                .with(
                                        "proname prosrc",
                                        index -> STEMS.get(index / JOBS.size()) + JOBS.get(index % JOBS.size())))
                .put(
                        "pg_database",
                        () -> Contents.of(Stream.concat(
                                                Stream.of(DefaultSchema.WHOLE), inventory.catalog().names().stream())
                                        .distinct()
                                        .toList())
                                .with("oid", inventory::oidOfDatabase)
                                .with("datname", name -> name))
                .put(
                        "pg_roles",
                        () -> Contents.of(List.of(user))
                                .with("rolname", User::name)
                                .with("rolsuper", User::admin))
                .put(
                        "pg_user",
                        () -> Contents.of(List.of(user))
                                .with("usename", User::name)
                                .with("usesuper", User::admin))
                .put("pg_am", () -> Contents.of(List.of(user)))
                .put("pg_tablespace", () -> Contents.of(List.of(user)))
                .put("pg_language", () -> Contents.of(List.of(user)))
                .put(
                        "pg_settings",
                        () -> Contents.of(List.copyOf(
                                        inventory.viewpoint().settings().get().entrySet()))
                                .with("name", Map.Entry::getKey)
                                .with("setting", Map.Entry::getValue))
                .put(
                        "pg_tables",
                        () -> withKeyFlags(listOf(ListedRelation.Sort.TABLE, "table"), "hasindexes", "hastriggers"))
                .put("pg_views", () -> listOf(ListedRelation.Sort.VIEW, "view"))
                .put(
                        "mullion_session",
                        () -> Contents.of(List.of(inventory))
                                .with("database", Inventory::database)
                                .with("pid", _inventory -> inventory.viewpoint().processId())
                                .with(
                                        "schemas",
                                        _inventory -> inventory.visibility().searched().stream()
                                                .skip(1)
                                                .map(Namespace::name)
                                                .toList()))
                .put("mullion_relations", this::relationNames)
                .buildOrThrow();
    }

    private Contents<?, ?> classes() {
        return withKeyFlags(Contents.of(inventory.relations()), "relhasindex", "relhastriggers")
                .with("oid", ListedRelation::oid)
                .with("relname", ListedRelation::name)
                .with("relnamespace", relation -> relation.namespace().oid())
                .with("relkind", relation -> relation.sort().letter)
                .with("relam", relation -> relation.sort() == ListedRelation.Sort.INDEX ? BTREE : 0);
    }

    private Contents<ListedRelation, ListedRelation> listOf(ListedRelation.Sort sort, String word) {
        return Contents.of(Each.filter(inventory.tables(), table -> table.sort() == sort))
                .with("schemaname", table -> table.namespace().name())
                .with(word + "name", ListedRelation::name)
                .with(word + "owner", _table -> inventory.user().name());
    }

    /** PostgreSQL keeps foreign keys with triggers, so tools look for them only where a table has some. */
    private Contents<ListedRelation, ListedRelation> withKeyFlags(
            Contents<ListedRelation, ListedRelation> contents, String indexes, String triggers) {
        Set<ListedRelation> indexed = new HashSet<>();
        Set<ListedRelation> linked = new HashSet<>();
        for (Constraint key : inventory.constraints()) {
            (key.index().isPresent() ? indexed : linked).add(key.table());
            key.target().ifPresent(linked::add);
        }
        return contents.with(indexes, indexed::contains).with(triggers, linked::contains);
    }

    private Contents<?, ?> relationNames() {
        Map<ListedRelation, String> comments = new HashMap<>();
        Each.filter(inventory.remarks(), remark -> remark.column().isEmpty())
                .forEach(remark -> comments.put(remark.table(), remark.text()));
        return Contents.of(inventory.relations())
                .with("oid", ListedRelation::oid)
                .with("relname", ListedRelation::name)
                .with("nspname", relation -> relation.namespace().name())
                .with("visible", relation -> inventory.visibility().isVisible(relation))
                .with("spelled", relation -> inventory.visibility().spelled(relation))
                .with("comment", comments::get);
    }

    private Contents<?, ?> attributes() {
        List<Holder> holders = new ArrayList<>(
                Each.map(inventory.tables(), table -> new Holder(table.oid(), table, Optional.empty())));
        inventory
                .constraints()
                .forEach(key -> key.index()
                        .ifPresent(index -> holders.add(new Holder(index.oid(), key.table(), Optional.of(key)))));
        return Contents.of(holders)
                .with("attrelid", Holder::oid)
                .forEach(holder -> List.of(holder.table()), this::attributesOf)
                .withDetail("attname", attribute -> attribute.column().name())
                .withDetail("attnum", Attribute::number)
                .withDetail("atttypid", attribute -> PostgreSqlType.oidOf(attribute.type()))
                .withDetail("atttypmod", attribute -> PostgreSqlType.modifierOf(attribute.type()))
                .withDetail(
                        "attlen",
                        attribute ->
                                attribute.isArray() ? -1 : attribute.sentAs().length())
                .withDetail("attndims", attribute -> attribute.isArray() ? 1 : 0)
                .withDetail("attnotnull", attribute -> !attribute.column().nullable());
    }

    private List<Attribute> attributesOf(Holder holder) {
        List<Column> all = inventory.columns(holder.table());
        return Attribute.of(holder.key()
                .map(key -> key.columns().stream()
                        .flatMap(name -> Each.first(all, column -> column.name().equals(name)).stream())
                        .toList())
                .orElse(all));
    }

    private Contents<?, ?> descriptions() {
        return Contents.of(inventory.remarks())
                .with("objoid", remark -> remark.table().oid())
                .with("description", Inventory.Remark::text)
                .forEach(
                        remark -> remark.column().isEmpty() ? List.of() : List.of(remark.table()),
                        remark -> remark.column().isEmpty()
                                ? List.of(0)
                                : Each.filter(
                                        List.of(inventory.place(remark.table(), remark.column())), place -> place > 0))
                .withDetail("objsubid", place -> place);
    }

    private static Contents<?, ?> types() {
        return Contents.of(Stream.of(PostgreSqlType.values())
                        .flatMap(type -> Stream.of(new TypeEntry(type, false), new TypeEntry(type, true)))
                        .toList())
                .with(
                        "oid",
                        entry -> entry.array()
                                ? entry.type().arrayOid()
                                : entry.type().oid())
                .with(
                        "typname",
                        entry -> (entry.array() ? "_" : "") + entry.type().typeName())
                .with("typlen", entry -> entry.array() ? -1 : entry.type().length())
                .with(
                        "typcategory",
                        entry -> entry.array()
                                ? "A"
                                : String.valueOf(entry.type().category()))
                .with("typelem", entry -> entry.array() ? entry.type().oid() : 0)
                .with("typarray", entry -> entry.array() ? 0 : entry.type().arrayOid())
                .with("typinput", entry -> entry.routine(0))
                .with("typoutput", entry -> entry.routine(1))
                .with("typreceive", entry -> entry.routine(2))
                .with("typsend", entry -> entry.routine(3));
    }
}
