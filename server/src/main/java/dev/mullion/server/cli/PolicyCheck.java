package dev.mullion.server.cli;

import dev.mullion.engine.access.Policy;
import dev.mullion.engine.access.Role;
import dev.mullion.engine.access.User;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.catalog.GuardedTable;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.Session;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.SourceSchema;
import dev.mullion.engine.source.TableName;
import dev.mullion.engine.store.StoreRows;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Column;
import dev.mullion.plan.Each;
import dev.mullion.plan.SourceTable;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The part of {@code check} that tries the roles' policies, and tells what one user sees. */
record PolicyCheck(Engine engine, Terminal terminal) {
    /** Reads a row through each policy. False if any fails. */
    boolean validate(List<User> users) throws IOException {
        boolean valid = true;
        Set<Role> roles = new LinkedHashSet<>();
        users.forEach(user ->
                roles.addAll(Each.filter(user.roles(), role -> !role.policies().isEmpty())));
        for (Role role : roles) {
            Session session = engine.openSession(new User("a user of " + role.name(), false, role));
            List<String> problems = role.policies().stream()
                    .map(Policy::table)
                    .distinct()
                    .flatMap(table -> problem(session, table).stream())
                    .toList();
            terminal.print("role " + role.name() + ": " + (problems.isEmpty() ? "ok" : "failed"));
            problems.forEach(terminal::tell);
            valid &= problems.isEmpty();
        }
        return valid;
    }

    /** A line for each table, and under it what limits it. */
    void show(User user) throws IOException {
        Catalog catalog = engine.catalog().as(user);
        terminal.print(user.name() + " sees:");
        for (Source source : Each.filter(catalog.sources(), each -> !each.name().equals(Catalog.SYSTEM))) {
            SourceSchema schemas = catalog.schema(source.name());
            for (TableName name : schemas.tableNames()) {
                try {
                    show(name, schemas.table(name.schema(), name.table()));
                } catch (MullionException failure) {
                    terminal.print("  " + name + ": " + why(failure));
                }
            }
        }
    }

    private void show(TableName name, SourceTable table) throws IOException {
        terminal.print("  " + name + " (" + Each.text(table.columns(), Column::name) + ")");
        if (table instanceof GuardedTable guarded) {
            if (!guarded.filters().isEmpty()) {
                terminal.print(
                        "    rows: " + String.join(" OR ", guarded.filters()).replace("\n)", ")"));
            }
            for (Column column : guarded.whole().columns()) {
                if (guarded.masks().containsKey(column.name())) {
                    terminal.print(
                            "    " + column.name() + ": " + guarded.masks().get(column.name()));
                } else if (!guarded.columns().contains(column)) {
                    terminal.print("    " + column.name() + ": hidden");
                }
            }
        }
    }

    private static Optional<String> problem(Session session, List<Name> path) {
        try {
            SourceTable table = session.catalog().resolve(path);
            String name = Stream.of(table.source(), table.schema(), table.name())
                    .map(StoreRows::quote)
                    .collect(Collectors.joining("."));
            ((Result.Rows) session.execute("SELECT * FROM " + name + " LIMIT 1", List.of(), new QueryScope()))
                    .stream().forEachRow(_row -> {});
            return Optional.empty();
        } catch (MullionException failure) {
            return Optional.of(path.stream().map(Name::text).collect(Collectors.joining(".")) + ": " + why(failure));
        }
    }

    private static String why(MullionException failure) {
        return failure.code() == ErrorCode.PERMISSION_DENIED && failure.getCause() instanceof MullionException cause
                ? "denied, as its policy does not fit: " + cause.detail()
                : failure.detail();
    }
}
