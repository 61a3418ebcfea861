package dev.mullion.connectors.jdbc.sqlite;

import dev.mullion.connectors.jdbc.write.Triggers;
import dev.mullion.connectors.jdbc.write.Writing;
import dev.mullion.dialects.capability.Dialect;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;

/** Writes SQLite's tables. */
public final class SqliteWriting implements Writing {
    /** These are the names from which a SQLite source reads the type back. */
    @Override
    public String columnType(RelDataType type, Dialect dialect) {
        Kind kind = Kind.of(type);
        if (kind == Kind.BINARY || Types.isDuration(type)) {
            return kind == Kind.BINARY ? "BLOB" : "BIGINT";
        }
        return Types.name(kind.holdsJson() ? Types.JSON : kind.isRich() ? Types.TEXT : type);
    }

    @Override
    public boolean holdsValuesAsText() {
        return true;
    }

    @Override
    public Optional<Triggers> triggers() {
        return Optional.of(new SqliteTriggers());
    }
}
