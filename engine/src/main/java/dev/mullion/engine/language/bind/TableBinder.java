package dev.mullion.engine.language.bind;

import dev.mullion.engine.catalog.GuardedTable;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.error.Suggestions;
import dev.mullion.engine.language.parse.Statement;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Column;
import dev.mullion.plan.DocumentTable;
import dev.mullion.plan.Each;
import dev.mullion.plan.Scan;
import dev.mullion.plan.SourceTable;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the relation that a name means in either language: a WITH table, else a definition, else a source's table. */
final class TableBinder {
    private TableBinder() {}

    /** The relation, with its columns qualified by its name. */
    static Relation named(List<Name> path, Environment environment) {
        environment.binding().size().addRelation();
        Optional<Relation> local = path.size() == 1
                ? commonTable(path.get(0), environment).or(() -> definition(path.get(0), environment))
                : Optional.empty();
        return local.orElseGet(() -> stored(path, environment));
    }

    private static Optional<Relation> commonTable(Name name, Environment environment) {
        for (List<NamedQuery> level : environment.commonTables()) {
            List<String> names = Each.map(level, NamedQuery::name);
            Optional<String> found = name.among(names);
            if (found.isPresent()) {
                return Optional.of(
                        level.get(names.indexOf(found.get())).use(environment).as(List.of(found.get())));
            }
        }
        return Optional.empty();
    }

    private static Optional<Relation> definition(Name name, Environment environment) {
        List<Statement.Definition> definitions = environment.definitions();
        List<String> names = Each.map(definitions, each -> each.name().text());
        return name.among(new LinkedHashSet<>(names)).map(found -> {
            int index = names.lastIndexOf(found);
            environment.binding().readsDefinition(found);
            Environment earlier = Environment.of(environment.binding(), definitions.subList(0, index));
            return define(definitions.get(index), earlier).as(List.of(found));
        });
    }

    /** A definition may come from an earlier script, so a failure says whose text its position is in. */
    private static Relation define(Statement.Definition definition, Environment environment) {
        String prefix = "in the definition of ";
        try {
            return QueryBinder.bind(definition.body(), environment);
        } catch (MullionException failure) {
            if (failure.detail().startsWith(prefix) || failure.code() == ErrorCode.LIMIT_EXCEEDED) {
                throw failure;
            }
            throw failure.code()
                    .causedBy(failure.getCause(), prefix + definition.name() + ": " + failure.detail())
                    .at(failure.position().orElse(definition.position()));
        }
    }

    private static Relation stored(List<Name> path, Environment environment) {
        SourceTable table = lookUp(path, environment);
        if (table instanceof View view) {
            return ViewExpansion.expand(view, environment.binding());
        }
        if (table instanceof GuardedTable guarded) {
            return PolicyExpansion.expand(guarded, environment.binding());
        }
        Scan scan = Scan.of(environment.binding().cluster(), table);
        Relation rows = Relation.of(scan, Each.map(table.columns(), Column::name));
        if (table instanceof DocumentTable documents) {
            rows = rows.withFields(
                    Each.map(rows.fields(), field -> field.from(Optional.of(DocumentField.column(documents, field)))));
        }
        return rows.as(List.of(table.source(), table.schema(), table.name()));
    }

    private static SourceTable lookUp(List<Name> path, Environment environment) {
        try {
            return environment.binding().table(path);
        } catch (MullionException failure) {
            List<String> local = Stream.concat(
                            environment.commonTables().stream()
                                    .flatMap(List::stream)
                                    .map(NamedQuery::name),
                            environment.definitions().stream()
                                    .map(each -> each.name().text()))
                    .toList();
            String hint = path.size() == 1 ? Suggestions.didYouMean(path.get(0).text(), local) : "";
            if (failure.code() != ErrorCode.UNKNOWN_TABLE || hint.isEmpty()) {
                throw failure;
            }
            throw ErrorCode.UNKNOWN_TABLE.error("unknown table " + path.get(0) + hint);
        }
    }
}
