package dev.mullion.connectors.jdbc.mysql;

import dev.mullion.connectors.jdbc.write.Triggers;
import dev.mullion.connectors.jdbc.write.Writing;
import dev.mullion.dialects.capability.Dialect;
import dev.mullion.plan.type.Carrier;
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

    @Override
    public Optional<Triggers> triggers() {
        return Optional.of(new MySqlTriggers());
    }
}
