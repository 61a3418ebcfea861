package dev.mullion.engine.admin.dictionary;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.mullion.engine.access.User;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.catalog.DefaultSchema;
import dev.mullion.engine.catalog.GuardedSchemas;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.source.Declarations;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.SourceSchema;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Column;
import dev.mullion.plan.Each;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The objects that one user sees in one statement. Each part is found when it is first asked for. Not thread-safe. */
final class Inventory {
    private static final int PG_CATALOG_OID = 11;
    private static final int INFORMATION_SCHEMA_OID = 13_000;

    private final Viewpoint viewpoint;
    private final Listings listings;
    private final Oids oids;
    private final Set<String> askedFor;
    private final Map<String, Listing> listed = new LinkedHashMap<>();
    private final Supplier<Map<Namespace, Map<String, ListedRelation>>> tables = Suppliers.memoize(this::list);
    private final Supplier<List<Constraint>> constraints = Suppliers.memoize(this::findConstraints);
    private final Supplier<Visibility> visibility = Suppliers.memoize(() -> Visibility.of(this));
    private final Map<List<String>, Namespace> namespaces = new HashMap<>();

    /** By source. A listing's columns are shared by all users, so those seen through a policy are kept apart. */
    private final Map<String, Map<List<String>, List<Column>>> guardedColumns = new HashMap<>();

    /** A comment on a table, or on one of its columns. */
    record Remark(ListedRelation table, String column, String text) {}

    /** A source whose name is among the words is waited for, and its failure is the statement's. */
    Inventory(Viewpoint viewpoint, Listings listings, Oids oids, Set<String> askedFor) {
        this.viewpoint = viewpoint;
        this.listings = listings;
        this.oids = oids;
        this.askedFor = askedFor;
    }

    Viewpoint viewpoint() {
        return viewpoint;
    }

    Catalog catalog() {
        return viewpoint.catalog();
    }

    User user() {
        return catalog().user();
    }

    String database() {
        return catalog().home().database().isEmpty()
                ? DefaultSchema.WHOLE
                : catalog().home().database();
    }

    int oidOfDatabase(String name) {
        return oids.of("database", name);
    }

    /** The source whose own schemas are the database's, if there is one. */
    Optional<Source> onlySource() {
        DefaultSchema home = catalog().home();
        return home.database().isEmpty()
                ? Optional.empty()
                : new Name(home.source(), false).among(catalog().names()).map(catalog()::source);
    }

    List<Namespace> namespaces() {
        return List.copyOf(tables.get().keySet());
    }

    /** The tables and the views. */
    List<ListedRelation> tables() {
        return tables.get().values().stream()
                .flatMap(inSchema -> inSchema.values().stream())
                .toList();
    }

    /** Those, and the indexes. */
    List<ListedRelation> relations() {
        return Each.concat(
                tables(),
                constraints().stream().flatMap(key -> key.index().stream()).toList());
    }

    List<Constraint> constraints() {
        return constraints.get();
    }

    List<Remark> remarks() {
        return declarations().entrySet().stream()
                .flatMap(source -> source.getValue().comments().stream()
                        .filter(comment -> shows(
                                source.getKey(),
                                new Declarations.Columns(comment.schema(), comment.table(), List.of(comment.column()))))
                        .flatMap(comment -> table(source.getKey(), comment.schema(), comment.table())
                                .map(table -> new Remark(table, comment.column(), comment.text()))
                                .stream()))
                .toList();
    }

    Visibility visibility() {
        return visibility.get();
    }

    boolean isDescribed(ListedRelation table) {
        return table.namespace().source().equals(Catalog.DICTIONARY)
                || described(table.namespace())
                        .containsKey(List.of(table.namespace().schema(), table.name()));
    }

    /** Makes their {@link #columns} known. */
    void describe(List<ListedRelation> wanted) {
        List<ListedRelation> missing = Each.filter(wanted, table -> !isDescribed(table));
        Describer describer = new Describer(catalog(), viewpoint.scope(), wanted.size() == 1);
        missing.stream()
                .collect(Collectors.groupingBy(ListedRelation::namespace))
                .forEach((namespace, inSchema) -> describer
                        .describe(namespace, Each.map(inSchema, ListedRelation::name))
                        .forEach((table, columns) ->
                                described(namespace).put(List.of(namespace.schema(), table), columns)));
    }

    /** None if the table has not been described, or could not be. */
    List<Column> columns(ListedRelation table) {
        DictionaryTable own = table.namespace().source().equals(Catalog.DICTIONARY)
                ? DictionaryTable.in(table.namespace().schema()).get(table.name())
                : null;
        return own != null
                ? own.columns()
                : described(table.namespace())
                        .getOrDefault(List.of(table.namespace().schema(), table.name()), List.of());
    }

    /** The number of a column, from 1; 0 if the table has none of that name. */
    int place(ListedRelation table, String column) {
        return Iterables.indexOf(columns(table), each -> each.name().equals(column)) + 1;
    }

    private Map<List<String>, List<Column>> described(Namespace namespace) {
        return policies(namespace.source()).isPresent()
                ? guardedColumns.computeIfAbsent(namespace.source(), _source -> new HashMap<>())
                : Objects.requireNonNull(listed.get(namespace.source())).columns();
    }

    private Optional<GuardedSchemas> policies(String source) {
        return catalog().policies(Objects.requireNonNull(listed.get(source)).asSchema(source));
    }

    /** Whether none of the columns is hidden or masked. */
    private boolean shows(String source, Declarations.Columns columns) {
        return policies(source)
                .filter(guarded ->
                        table(source, columns.schema(), columns.table()).isPresent()
                                && columns.names().stream()
                                        .anyMatch(name -> guarded.conceals(columns.schema(), columns.table(), name)))
                .isEmpty();
    }

    private Map<Namespace, Map<String, ListedRelation>> list() {
        Map<Namespace, Map<String, ListedRelation>> found = new LinkedHashMap<>();
        DictionaryTable.SCHEMAS.forEach(schema -> listOwn(schema, found));
        List<Source> sources = onlySource().map(List::of).orElseGet(catalog()::sources);
        Map<Source, Listings.Attempt> attempts = Maps.toMap(
                Each.filter(sources, source -> !(source instanceof Source.BuiltIn)),
                source -> listings.of(source, catalog()));
        for (Source source : sources) {
            String name = source.name();
            boolean insist = onlySource().isPresent() || askedFor.contains(name);
            Listings.Attempt attempt = attempts.get(source);
            try {
                listed.put(
                        name,
                        attempt == null
                                ? Listing.read(source, catalog().schema(name), viewpoint.scope())
                                : attempt.await(name, insist, viewpoint.scope()));
            } catch (MullionException failure) {
                viewpoint.scope().check();
                if (insist) {
                    throw failure;
                }
                viewpoint.scope().warn("the tables of a source are left out: " + failure.detail());
                found.put(namespace(name, name, true), Map.of());
            }
        }
        listed.forEach((source, listing) -> listGranted(source, listing, found));
        return found;
    }

    private void listOwn(String schema, Map<Namespace, Map<String, ListedRelation>> found) {
        Namespace namespace = new Namespace(
                schema.equals(DictionaryTable.PG_CATALOG) ? PG_CATALOG_OID : INFORMATION_SCHEMA_OID,
                Catalog.DICTIONARY,
                schema,
                schema,
                database(),
                schema);
        found.put(
                namespace,
                Maps.transformValues(
                        Maps.filterValues(DictionaryTable.in(schema), DictionaryTable::isListed),
                        table -> new ListedRelation(
                                table.oid()
                                        .orElseGet(() -> oids.of("relation", Catalog.DICTIONARY, schema, table.name())),
                                namespace,
                                table.name(),
                                table.oid().isPresent() ? ListedRelation.Sort.TABLE : ListedRelation.Sort.VIEW)));
    }

    private void listGranted(String source, Listing listing, Map<Namespace, Map<String, ListedRelation>> found) {
        SourceSchema granted = catalog().granted(listing.asSchema(source));
        for (String schema : granted.schemaNames()) {
            Namespace namespace = namespace(source, schema, schema.equals(listing.defaultSchema()));
            Set<String> views = listing.views().getOrDefault(schema, Set.of());
            namespaces.put(List.of(source, schema), namespace);
            found.put(
                    namespace,
                    Maps.toMap(
                            granted.schema(schema).names(),
                            table -> new ListedRelation(
                                    oids.of("relation", source, schema, table),
                                    namespace,
                                    table,
                                    views.contains(table) ? ListedRelation.Sort.VIEW : ListedRelation.Sort.TABLE)));
        }
    }

    private Namespace namespace(String source, String schema, boolean isDefault) {
        String name = onlySource().isPresent() ? schema : isDefault ? source : source + "." + schema;
        boolean overJdbc = catalog().home().database().isEmpty();
        return new Namespace(
                oids.of("schema", source, isDefault ? "" : schema),
                source,
                schema,
                name,
                overJdbc ? source : database(),
                overJdbc ? schema : name);
    }

    /** The schema that {@code source.table} means, if the user sees it. */
    Optional<Namespace> defaultOf(String source) {
        return Each.first(
                namespaces(),
                namespace -> namespace.source().equals(source)
                        && listed.containsKey(source)
                        && namespace
                                .schema()
                                .equals(Objects.requireNonNull(listed.get(source))
                                        .defaultSchema()));
    }

    private Map<String, Declarations> declarations() {
        // Finding the tables makes the listings.
        Object unused = tables.get();
        listed.forEach((source, listing) -> listing.gap()
                .ifPresent(
                        why -> viewpoint.scope().warn("the keys and comments of " + source + " are left out: " + why)));
        return Maps.transformValues(listed, Listing::declarations);
    }

    private Optional<ListedRelation> table(String source, String schema, String name) {
        return Optional.ofNullable(namespaces.get(List.of(source, schema)))
                .map(tables.get()::get)
                .map(inSchema -> inSchema.get(name));
    }

    /** A key is left out where it would name a table or a column that the user may not see. */
    private List<Constraint> findConstraints() {
        List<Constraint> found = new ArrayList<>();
        Map<Namespace, Set<String>> taken = new HashMap<>();
        declarations().forEach((source, declared) -> {
            for (Declarations.Key key : declared.keys()) {
                Optional<ListedRelation> target = key.target()
                        .flatMap(other -> table(
                                source,
                                other.columns().schema(),
                                other.columns().table()));
                table(source, key.columns().schema(), key.columns().table())
                        .filter(_table -> target.isPresent() == key.target().isPresent())
                        .filter(_table -> shows(source, key.columns())
                                && key.target().stream().allMatch(other -> shows(source, other.columns())))
                        .ifPresent(table -> found.add(constraint(
                                key,
                                table,
                                target,
                                taken.computeIfAbsent(
                                        table.namespace(),
                                        namespace -> new HashSet<>(tables.get()
                                                .getOrDefault(namespace, Map.of())
                                                .keySet())))));
            }
        });
        return found;
    }

    private Constraint constraint(
            Declarations.Key key, ListedRelation table, Optional<ListedRelation> target, Set<String> taken) {
        String columns = String.join("_", key.columns().names());
        String usual = table.name()
                + switch (key.sort()) {
                    case PRIMARY -> "_pkey";
                    case UNIQUE -> "_" + columns + "_key";
                    case FOREIGN -> "_" + columns + "_fkey";
                };
        String name = key.name().isEmpty() ? usual : key.name();
        for (int count = 0; !taken.add(name); count++) {
            name = count == 0 ? usual : usual + count;
        }
        Namespace home = table.namespace();
        return new Constraint(
                oids.of("constraint", home.source(), home.schema(), name),
                name,
                table,
                key,
                target.isPresent()
                        ? Optional.empty()
                        : Optional.of(new ListedRelation(
                                oids.of("relation", home.source(), home.schema(), name),
                                home,
                                name,
                                ListedRelation.Sort.INDEX)),
                target);
    }
}
