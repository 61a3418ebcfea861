package dev.mullion.engine.stored.saved;

import dev.mullion.engine.access.Grant;
import dev.mullion.engine.access.User;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.catalog.GuardedTable;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Caller;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.source.Sink;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.SourceSchema;
import dev.mullion.engine.source.TableKeeper;
import dev.mullion.engine.source.TableName;
import dev.mullion.engine.stored.local.LocalTables;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Column;
import dev.mullion.plan.SourceTable;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * A table's name at which a user may write.
 *
 * @param all the operator's catalog, with nothing remembered
 * @param keepers gives the keeper for rows that are computed from some tables
 */
record SavePlace(
        TableName table, Catalog all, User user, Function<List<TableName>, TableKeeper> keepers, QueryScope scope) {

    /** Fails unless the user may write there, the source takes it, and no rollup or continuous query writes it. */
    static SavePlace of(Engine engine, LocalTables local, List<Name> path, Caller caller, QueryScope scope) {
        User user = caller.user();
        List<Grant> writes = user.roles().stream()
                .flatMap(role -> role.writes().stream())
                .filter(grant -> grant.names(path.get(0).text()))
                .toList();
        if (!user.admin() && writes.isEmpty()) {
            throw refusal(path.get(0).text());
        }
        Catalog all = engine.catalog().within(scope).asOf(System.nanoTime());
        Source source = all.source(path.get(0)
                .among(all.names())
                .orElseThrow(
                        () -> ErrorCode.UNKNOWN_TABLE.error("there is no source " + path.get(0) + " to write to")));
        Function<List<TableName>, TableKeeper> keepers;
        if (source.name().equals(Catalog.LOCAL)) {
            keepers = origins -> local.keeper(user, origins);
        } else {
            TableKeeper keeper = keeperOf(source);
            keepers = _origins -> keeper;
        }
        TableName table = all.target(source, path);
        SourceSchema schemas = all.schema(source.name());
        if (!user.admin() && writes.stream().noneMatch(grant -> covers(grant, table, schemas))) {
            throw refusal(table.toString());
        }
        engine.sinkOwners().writerOf(table, "").ifPresent(writer -> {
            throw ErrorCode.INVALID_ARGUMENT.error((user.admin() ? writer : "a rollup or a continuous query")
                    + " writes to " + table + "; drop that first");
        });
        return new SavePlace(table, all, user, keepers, scope);
    }

    TableKeeper keeper(List<TableName> origins) {
        return keepers.apply(origins);
    }

    Sink.Target target(List<Column> columns) {
        return new Sink.Target(table.schema(), table.table(), columns);
    }

    boolean exists() {
        return all.schema(table.source()).schema(table.schema()).names().contains(table.table());
    }

    /** Fails unless Mullion made the table, and for this user or one whom they control. */
    void requireOwn(String changed) {
        String maker = keeper(List.of())
                .maker(table, scope)
                .orElseThrow(
                        () -> ErrorCode.READ_ONLY.error(table + " was not made by Mullion, so it is not " + changed));
        if (!user.controls(maker)) {
            throw ErrorCode.PERMISSION_DENIED.error(table + " is " + changed + " only by its maker or an admin");
        }
    }

    /** A database's table takes rows from whoever may write there, unless a policy keeps part of it from them. */
    List<Column> columnsToAddTo() {
        SourceTable found = all.schema(table.source()).table(table.schema(), table.table());
        if (table.source().equals(Catalog.LOCAL)) {
            requireOwn("added to");
        } else if (all.as(user).guarded(found) instanceof GuardedTable) {
            throw ErrorCode.PERMISSION_DENIED.error("rows are not added to a table that a policy limits for you");
        }
        return found.columns();
    }

    private static TableKeeper keeperOf(Source source) {
        if (source instanceof Sink.Folders folder) {
            folder.requireClientWrites();
            return new FolderKeeper(folder);
        }
        if (source instanceof TableKeeper.Provider provider) {
            return provider.keeper();
        }
        throw ErrorCode.READ_ONLY.error(
                "source " + source.name() + " takes no tables; local, SQL sources and folders do");
    }

    /** As with a grant to read, the second of two names is a schema if there is one, and else a table. */
    private static boolean covers(Grant grant, TableName table, SourceSchema schemas) {
        List<Name> path = grant.path();
        if (path.size() == 1) {
            return true;
        }
        Optional<String> schema = path.get(1).among(schemas.schemaNames());
        boolean named = path.get(path.size() - 1).among(List.of(table.table())).isPresent();
        return schema.isPresent()
                ? schema.get().equals(table.schema()) && (path.size() == 2 || named)
                : path.size() == 2 && named && table.schema().equals(schemas.defaultSchemaName());
    }

    private static MullionException refusal(String place) {
        return ErrorCode.PERMISSION_DENIED.error(
                "you may not write to " + place + "; an admin grants that with writes");
    }
}
