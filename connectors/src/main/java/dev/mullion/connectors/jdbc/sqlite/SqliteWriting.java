package dev.mullion.connectors.jdbc.sqlite;

import dev.mullion.connectors.jdbc.write.Triggers;
import dev.mullion.connectors.jdbc.write.Writing;
import dev.mullion.dialects.capability.Dialect;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.List;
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
    public Optional<String> exactType(RelDataType type, Dialect dialect) {
        return Types.isJson(type)
                ? Optional.of(columnType(type, dialect))
                : Writing.super.exactType(type, dialect).filter(_name -> Kind.of(type) != Kind.REAL);
    }

    /** A column of decimals turns their text into doubles. */
    @Override
    public int decimalDigits() {
        return 15;
    }

    /** It has no comments on tables, but keeps the text that made each. */
    @Override
    public List<String> creation(String table, String columns, String note, String literal) {
        return List.of("CREATE TABLE " + table + " (/* " + note + " */ " + columns + ")");
    }

    @Override
    public String commentQuery() {
        return "SELECT sql FROM sqlite_master WHERE ? IS NOT NULL AND type = 'table' AND name = ?";
    }

    @Override
    public Optional<Triggers> triggers() {
        return Optional.of(new SqliteTriggers());
    }
}
