package dev.mullion.server.avatica;

import com.google.common.base.Strings;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.catalog.DefaultSchema;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.session.Session;
import dev.mullion.engine.session.Settings;
import dev.mullion.engine.source.SourceSchema;
import dev.mullion.engine.value.Name;
import java.sql.Connection;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.avatica.ConnectionPropertiesImpl;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/**
 * What a client sets through {@code java.sql.Connection}. The catalog and the schema are the session's settings; pools
 * set the rest and expect to read it back, and it changes nothing. Thread-safe.
 */
final class ConnectionState {
    private final Session session;

    // What the driver was last told. It sends all of it back with any change, which must not undo a SET since.
    private @Nullable String catalog;
    private @Nullable String schema;

    ConnectionState(Session session) {
        this.session = session;
    }

    synchronized ConnectionPropertiesImpl sync(Meta.@Nullable ConnectionProperties sent) {
        ConnectionPropertiesImpl wanted =
                new ConnectionPropertiesImpl(true, false, Connection.TRANSACTION_NONE, null, null);
        if (sent != null) {
            wanted.merge(sent);
        }
        String newCatalog = changed(wanted.getCatalog(), catalog);
        String newSchema = changed(wanted.getSchema(), schema);
        if (newCatalog != null) {
            session.set(Settings.CATALOG.key(), newCatalog);
        }
        if (newSchema != null) {
            session.set(Settings.SCHEMA.key(), newSchema);
        } else if (newCatalog != null && schema != null) {
            carryOver(schema);
        }
        DefaultSchema home = session.settings().home();
        catalog = Strings.emptyToNull(source().map(SourceSchema::name).orElse(home.source()));
        schema = Strings.emptyToNull(
                home.schema().isEmpty() ? ask(SourceSchema::defaultSchemaName).orElse("") : home.schema());
        ConnectionPropertiesImpl now = new ConnectionPropertiesImpl(
                wanted.isAutoCommit(), wanted.isReadOnly(), wanted.getTransactionIsolation(), catalog, schema);
        now.setDirty(false);
        return now;
    }

    private static @Nullable String changed(@Nullable String sent, @Nullable String known) {
        return Objects.equals(sent, known) ? null : sent;
    }

    /** The driver cannot say whether the schema was set again to the same name, so it stays wherever it exists. */
    private void carryOver(String old) {
        ask(source -> new Name(old, false)
                                .matches(source.schemaNames(), name -> name)
                                .isEmpty()
                        ? ""
                        : old)
                .ifPresent(kept -> session.set(Settings.SCHEMA.key(), kept));
    }

    private Optional<SourceSchema> source() {
        Catalog visible = session.catalog();
        return new Name(session.settings().home().source(), false)
                .matches(visible.names(), name -> name).stream().findFirst().map(visible::schema);
    }

    /** The driver syncs before its statements, and a default source that is down must not fail those of others. */
    private Optional<String> ask(Function<SourceSchema, String> question) {
        try {
            return source().map(question);
        } catch (MullionException down) {
            return Optional.empty();
        }
    }
}
