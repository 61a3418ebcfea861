package dev.mullion.connectors.jdbc.duckdb;

import dev.mullion.connectors.jdbc.write.Writing;
import dev.mullion.dialects.capability.Dialect;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;

/** Writes DuckDB's tables. */
public final class DuckDbWriting implements Writing {
    @Override
    public Optional<String> exactType(RelDataType type, Dialect dialect) {
        return Kind.of(type) == Kind.UUID || Types.isJson(type)
                ? Optional.of(Kind.of(type).name())
                : Writing.super.exactType(type, dialect);
    }

    @Override
    public String commentQuery() {
        return "SELECT comment FROM duckdb_tables() WHERE database_name = current_database() AND schema_name = ? AND table_name = ?";
    }
}
