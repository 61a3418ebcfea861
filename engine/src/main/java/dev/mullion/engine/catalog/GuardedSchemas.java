package dev.mullion.engine.catalog;

import com.google.common.collect.Maps;
import dev.mullion.engine.access.Policy;
import dev.mullion.engine.access.Role;
import dev.mullion.engine.access.User;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.source.SourceSchema;
import dev.mullion.engine.source.TableSchema;
import dev.mullion.plan.Column;
import dev.mullion.plan.Each;
import dev.mullion.plan.SourceTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A source as the policies of a user's roles leave it. Of several roles that grant a table, the user sees the rows that
 * any allows, and a column in the clear if any shows it so.
 */
public final class GuardedSchemas {
    private final User user;
    private final SourceSchema whole;

    GuardedSchemas(User user, SourceSchema whole) {
        this.user = user;
        this.whole = whole;
    }

    /** Whether every role that grants the table limits it. */
    public boolean restricts(String schema, String table) {
        List<Role> roles = granting(schema, table);
        return !roles.isEmpty()
                && roles.stream()
                        .allMatch(role -> !policies(role, schema, table).isEmpty()
                                || astray(role, schema, table).isPresent());
    }

    /** Whether the column is hidden or masked. */
    public boolean conceals(String schema, String table, String column) {
        List<Role> roles = granting(schema, table);
        return !roles.isEmpty()
                && roles.stream()
                        .allMatch(role ->
                                policies(role, schema, table).stream().anyMatch(policy -> policy.isForColumn(column)));
    }

    boolean exists(String schema, String table) {
        return whole.schemaNames().contains(schema)
                && whole.schema(schema).names().contains(table);
    }

    /** The schemas that the user was granted, with each table guarded. */
    SourceSchema over(SourceSchema granted) {
        return new SourceSchema(
                granted.name(),
                granted::defaultSchemaName,
                granted::schemaNames,
                schema -> tables(schema, granted.schema(schema)));
    }

    /** The table itself, if no policy holds for it. */
    SourceTable guard(SourceTable table) {
        if (!restricts(table.schema(), table.name())) {
            return table;
        }
        List<List<Policy>> byRole = Each.map(granting(table.schema(), table.name()), role -> fitting(role, table));
        List<Column> columns = new ArrayList<>();
        Map<String, String> masks = new HashMap<>();
        for (Column column : table.columns()) {
            List<Policy> limits = byRole.stream()
                    .flatMap(List::stream)
                    .filter(policy -> policy.isForColumn(column.name()))
                    .toList();
            if (byRole.stream().anyMatch(role -> Collections.disjoint(role, limits))) {
                columns.add(column);
            } else {
                mask(table, limits).ifPresent(mask -> {
                    masks.put(column.name(), mask);
                    columns.add(new Column(column.name(), column.type(), true, "masked"));
                });
            }
        }
        if (columns.isEmpty()) {
            throw denial(table, "it hides every column");
        }
        return new GuardedTable(table, user.name(), columns, filters(byRole), masks);
    }

    private static Optional<String> mask(SourceTable table, List<Policy> limits) {
        List<Policy> masks = Each.filter(limits, Policy::isMask);
        if (masks.stream().map(Policy::expression).distinct().count() > 1) {
            throw denial(table, masks.get(0).target() + " has two different masks");
        }
        return masks.stream().findFirst().map(Policy::expression);
    }

    private static List<String> filters(List<List<Policy>> byRole) {
        List<String> filters = Each.map(
                byRole,
                role -> role.stream()
                        .filter(policy -> policy.column().isEmpty())
                        .map(policy -> "(" + policy.expression() + "\n)")
                        .collect(Collectors.joining(" AND ")));
        return filters.contains("") ? List.of() : filters.stream().distinct().toList();
    }

    /** The role's policies for the table. A name that is gone may be that of something renamed, which must not show. */
    private List<Policy> fitting(Role role, SourceTable table) {
        astray(role, table.schema(), table.name()).ifPresent(policy -> {
            throw denial(table, policy.target() + " is in no table that the role " + role.name() + " grants");
        });
        List<Policy> policies = policies(role, table.schema(), table.name());
        for (Policy policy : policies) {
            if (policy.column().isPresent()
                    && table.columns().stream().noneMatch(column -> policy.isForColumn(column.name()))) {
                throw denial(table, "there is no column " + policy.target());
            }
        }
        return policies;
    }

    /** A policy that finds no table, where the role grants this one only as part of a schema or a source. */
    private Optional<Policy> astray(Role role, String schema, String table) {
        GrantedSchemas granted = granted(role);
        return granted.namesTable(schema, table)
                ? Optional.empty()
                : Each.first(role.policies(), policy -> policy.isIn(whole.name()) && !findsTable(policy, granted));
    }

    private boolean findsTable(Policy policy, GrantedSchemas granted) {
        String usual = whole.defaultSchemaName();
        List<String> schemas = policy.table().size() == 2
                ? List.of(usual)
                : policy.table().get(1).matches(whole.schemaNames(), name -> name);
        return schemas.stream()
                .anyMatch(schema -> whole.schema(schema).names().stream()
                        .anyMatch(table -> policy.isFor(schema, table, usual) && granted.covers(schema, table)));
    }

    private List<Role> granting(String schema, String table) {
        return Each.filter(user.roles(), role -> granted(role).covers(schema, table));
    }

    private GrantedSchemas granted(Role role) {
        return new GrantedSchemas(whole, Each.filter(role.grants(), grant -> grant.names(whole.name())));
    }

    private List<Policy> policies(Role role, String schema, String table) {
        return Each.filter(
                role.policies(),
                policy -> policy.isIn(whole.name()) && policy.isFor(schema, table, whole.defaultSchemaName()));
    }

    private static MullionException denial(SourceTable table, String why) {
        return PolicyErrors.denial(table.source() + "." + table.name(), ErrorCode.CONFIG.error(why));
    }

    private TableSchema tables(String schema, TableSchema granted) {
        return new TableSchema() {
            @Override
            protected Set<String> list() {
                return granted.names();
            }

            @Override
            protected SourceTable describe(String name) {
                try {
                    return guard(granted.table(name).orElseThrow());
                } catch (MullionException failure) {
                    throw restricts(schema, name)
                            ? PolicyErrors.masked(failure, whole.name() + "." + name, false)
                            : failure;
                }
            }

            @Override
            public Set<String> viewNames() {
                return granted.viewNames();
            }

            @Override
            public Map<String, List<Column>> knownColumns() {
                return Maps.filterKeys(granted.knownColumns(), name -> !restricts(schema, name));
            }
        };
    }
}
