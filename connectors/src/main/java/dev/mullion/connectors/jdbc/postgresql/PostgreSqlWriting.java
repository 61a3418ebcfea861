package dev.mullion.connectors.jdbc.postgresql;

import com.google.common.escape.Escaper;
import com.google.common.escape.Escapers;
import dev.mullion.connectors.jdbc.write.Triggers;
import dev.mullion.connectors.jdbc.write.Writing;
import dev.mullion.dialects.capability.Dialect;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.value.routine.PostgreSqlText;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.calcite.rel.type.RelDataType;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** Writes PostgreSQL's tables. */
public final class PostgreSqlWriting implements Writing {
    private static final Escaper ESCAPES = Escapers.builder()
            .addEscape('\\', "\\\\")
            .addEscape('\n', "\\n")
            .addEscape('\r', "\\r")
            .addEscape('\t', "\\t")
            .build();

    /** A statement that waits for a table's lock keeps that table's other users waiting behind it. */
    @Override
    public List<String> sessionSetup() {
        return List.of("SET lock_timeout = '60s'", "SET default_transaction_isolation = 'read committed'");
    }

    @Override
    public Optional<String> exactType(RelDataType type, Dialect dialect) {
        return switch (Kind.of(type)) {
            case UUID, INET, INTERVAL, JSON -> Optional.of(Kind.of(type).id());
            // It has no arrays of arrays, only those of several dimensions and even rows.
            case ARRAY ->
                Optional.of(Types.element(type))
                        .filter(element -> !Kind.of(element).isNested())
                        .flatMap(element -> exactType(element, dialect))
                        .map(element -> element + "[]");
            default -> Types.isDuration(type) ? Optional.of("interval") : Writing.super.exactType(type, dialect);
        };
    }

    @Override
    public String commentQuery() {
        return "SELECT obj_description(c.oid, 'pg_class') FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace"
                + " WHERE n.nspname = ? AND c.relname = ?";
    }

    /** COPY, in its text format. */
    @Override
    public boolean load(Connection connection, String table, String columns, BatchStream rows) throws SQLException {
        CopyIn copy = connection
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyIn("COPY " + table + " (" + columns + ") FROM STDIN");
        StringBuilder lines = new StringBuilder();
        for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
            lines.setLength(0);
            for (int row = 0; row < batch.size(); row++) {
                for (int column = 0; column < batch.width(); column++) {
                    Object value = batch.get(row, column);
                    lines.append(value == null ? "\\N" : ESCAPES.escape(text(value, batch.type(column))))
                            .append(column == batch.width() - 1 ? '\n' : '\t');
                }
            }
            byte[] bytes = lines.toString().getBytes(StandardCharsets.UTF_8);
            copy.writeToCopy(bytes, 0, bytes.length);
        }
        copy.endCopy();
        return true;
    }

    @Override
    public Optional<Triggers> triggers() {
        return Optional.of(new PostgreSqlTriggers());
    }

    /** JSON keeps its own spelling. */
    private static String text(Object value, RelDataType type) {
        return Types.isJson(type) ? (String) value : PostgreSqlText.of(value, type, ZoneOffset.UTC);
    }
}
