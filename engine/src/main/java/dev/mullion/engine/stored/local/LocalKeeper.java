package dev.mullion.engine.stored.local;

import com.google.common.hash.Hashing;
import dev.mullion.engine.access.Audience;
import dev.mullion.engine.access.User;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Sink;
import dev.mullion.engine.source.TableKeeper;
import dev.mullion.engine.source.TableName;
import dev.mullion.engine.store.Store;
import dev.mullion.engine.store.Transaction;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Each;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Saves one user's rows, computed from some tables, in {@code local}. One statement at a time changes a table. */
record LocalKeeper(LocalTables tables, Store store, User user, List<TableName> origins) implements TableKeeper {
    /** What tells whether a user's policies have changed. */
    static String policiesOf(User user) {
        List<String> roles = Each.map(
                user.roles(),
                role -> role.grants()
                        + Each.text(role.policies(), policy -> policy.target() + "=" + policy.expression()));
        return Hashing.sha256()
                .hashString(roles.toString(), StandardCharsets.UTF_8)
                .toString();
    }

    /** What a continuous query wrote is the admins'. */
    @Override
    public Optional<String> maker(TableName table, QueryScope scope) {
        return Optional.of(Optional.ofNullable(find(table.table()).saved())
                .map(LocalTable.Saved::maker)
                .orElse(User.OPERATOR.name()));
    }

    @Override
    public void create(Sink.Target target, String maker, boolean replacing, BatchStream rows, QueryScope scope) {
        Optional<LocalTable> old = replacing ? Optional.of(changeable(target.table())) : Optional.empty();
        Audience audience =
                old.map(LocalTable::saved).map(LocalTable.Saved::audience).orElse(Audience.NOBODY);
        LocalTable table = LocalTable.of(target, origins, new LocalTable.Saved(maker, audience, policiesOf(user)));
        write(table, target, rows, scope, transaction -> {
            old.ifPresent(replaced -> transaction.update("DROP TABLE " + replaced.stored()));
            transaction.update(table.creation());
        });
    }

    @Override
    public void insert(Sink.Target target, BatchStream rows, QueryScope scope) {
        LocalTable table = changeable(target.table());
        // Rows that were read under other policies, as an admin's are, may be ones that its maker cannot see.
        LocalTable.Saved saved = Optional.ofNullable(table.saved())
                .filter(old -> !old.policies().equals(policiesOf(user)))
                .map(old -> new LocalTable.Saved(old.maker(), old.audience(), ""))
                .orElse(table.saved());
        write(table.with(origins, saved), target, rows, scope, _transaction -> {});
    }

    @Override
    public void drop(TableName table, QueryScope scope) {
        tables.drop(new Name(changeable(table.table()).name(), true));
    }

    private void write(
            LocalTable table, Sink.Target target, BatchStream rows, QueryScope scope, Consumer<Transaction> before) {
        try (Transaction transaction = store.begin(LocalTables.LAYOUT)) {
            QueryScope.Registration stop = transaction.stoppedBy(scope);
            try (stop) {
                IncomingRows staged = IncomingRows.begin(transaction, target.columns());
                rows.drainTo(staged::add);
                before.accept(transaction);
                staged.copyTo(table);
            }
            scope.check();
            tables.commit(transaction, table);
        }
    }

    /** Whoever changes a published table decides what its readers get, and that is for an admin. */
    private LocalTable changeable(String name) {
        LocalTable table = find(name);
        if (table.saved() != null && !table.saved().audience().equals(Audience.NOBODY)) {
            user.requireAdmin("change a published table");
        }
        return table;
    }

    private LocalTable find(String name) {
        return tables.find(new Name(name, true)).orElseThrow(() -> LocalTables.unknown(name));
    }
}
