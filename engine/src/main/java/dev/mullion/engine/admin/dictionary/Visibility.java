package dev.mullion.engine.admin.dictionary;

import dev.mullion.engine.catalog.DefaultSchema;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.value.Name;
import dev.mullion.engine.value.routine.CatalogRoutines;
import dev.mullion.plan.Each;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Which tables a bare name reaches.
 *
 * @param searched the schemas in which it is looked for, {@code pg_catalog} first
 * @param reached by name, the tables that it may mean; with more than one, it is ambiguous
 */
record Visibility(List<Namespace> searched, Map<String, List<ListedRelation>> reached) {
    static Visibility of(Inventory inventory) {
        DefaultSchema home = inventory.catalog().home();
        List<List<Namespace>> steps =
                new ArrayList<>(List.of(inventory.namespaces().subList(0, 1)));
        for (Name schema : home.searched()) {
            List<Namespace> named =
                    home.hasOwnPath() ? schema.matches(inventory.namespaces(), Namespace::name) : List.of();
            steps.addAll(
                    named.isEmpty() && schema.text().equals(DefaultSchema.PUBLIC) ? usual(inventory) : List.of(named));
        }
        Map<Namespace, List<ListedRelation>> relations =
                inventory.relations().stream().collect(Collectors.groupingBy(ListedRelation::namespace));
        Map<String, List<ListedRelation>> reached = new HashMap<>();
        steps.forEach(step -> step.stream()
                .flatMap(namespace -> relations.getOrDefault(namespace, List.of()).stream())
                .collect(Collectors.groupingBy(ListedRelation::name))
                .forEach(reached::putIfAbsent));
        return new Visibility(steps.stream().flatMap(List::stream).distinct().toList(), reached);
    }

    boolean isVisible(ListedRelation relation) {
        return reached.getOrDefault(relation.name(), List.of()).contains(relation);
    }

    /** Its shortest name that means nothing else. */
    String spelled(ListedRelation relation) {
        return List.of(relation).equals(reached.get(relation.name()))
                ? CatalogRoutines.quoted(relation.name())
                : relation.qualifiedName();
    }

    private static List<List<Namespace>> usual(Inventory inventory) {
        List<String> sources = inventory
                .onlySource()
                .map(only -> List.of(only.name()))
                .orElseGet(() -> Each.map(inventory.catalog().configured(), Source::name));
        return Stream.concat(
                        Stream.of(sources), DefaultSchema.SEARCHED_LAST.stream().map(List::of))
                .map(step -> step.stream()
                        .flatMap(source -> inventory.defaultOf(source).stream())
                        .toList())
                .toList();
    }
}
