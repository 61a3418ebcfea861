package dev.mullion.connectors.jdbc.mysql;

import dev.mullion.connectors.jdbc.write.Triggers;
import dev.mullion.connectors.jdbc.write.Writing;
import dev.mullion.dialects.capability.Dialect;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Kind;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;

/** Writes MySQL's and MariaDB's tables. */
public final class MySqlWriting implements Writing {
    @Override
    public List<String> sessionSetup() {
        return List.of(
                "SET SESSION TRANSACTION READ WRITE, ISOLATION LEVEL READ COMMITTED",
                "SET sql_mode = 'STRICT_ALL_TABLES', lock_wait_timeout = 60");
    }

    @Override
    public String columnType(RelDataType type, Dialect dialect) {
        Carrier carrier = Carrier.of(type);
        if (carrier == Carrier.TEXT) {
            return "LONGTEXT CHARACTER SET utf8mb4";
        }
        return carrier == Carrier.BINARY ? "LONGBLOB" : Writing.super.columnType(type, dialect);
    }

    @Override
    public String nameType() {
        return Writing.super.nameType() + " COLLATE utf8mb4_bin";
    }

    @Override
    public boolean holdsBooleansAsIntegers() {
        return true;
    }

    /** Its BOOLEAN is an integer, and its FLOAT is read as a DOUBLE. Its TIMESTAMP refuses an instant outside 1970 to 2038. */
    @Override
    public Optional<String> exactType(RelDataType type, Dialect dialect) {
        return switch (Kind.of(type)) {
            case BOOLEAN -> Optional.of("BIT(1)");
            case REAL -> Optional.empty();
            case INSTANT -> Optional.of("TIMESTAMP(6) NULL");
            default -> Writing.super.exactType(type, dialect);
        };
    }

    @Override
    public List<String> creation(String table, String columns, String note, String literal) {
        return List.of("CREATE TABLE " + table + " (" + columns + ") COMMENT '" + note + "'");
    }

    @Override
    public String commentQuery() {
        return "SELECT TABLE_COMMENT FROM INFORMATION_SCHEMA.TABLES WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?";
    }

    /** One RENAME swaps the two, and the old table is left under a draft's name until it is dropped. */
    @Override
    public List<String> renaming(Dialect dialect, String schema, String from, String to, boolean replacing) {
        String target = dialect.tableName(schema, to);
        String old = dialect.tableName(schema, from.replaceFirst("_(?=\\d+$)", "0_"));
        String move = dialect.tableName(schema, from) + " TO " + target;
        return replacing
                ? List.of("RENAME TABLE " + target + " TO " + old + ", " + move, "DROP TABLE " + old)
                : List.of("RENAME TABLE " + move);
    }

    @Override
    public boolean commitsDefinitions() {
        return true;
    }

    @Override
    public Optional<Triggers> triggers() {
        return Optional.of(new MySqlTriggers());
    }
}
