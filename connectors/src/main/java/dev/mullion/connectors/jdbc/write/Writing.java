package dev.mullion.connectors.jdbc.write;

import dev.mullion.dialects.capability.Dialect;
import dev.mullion.plan.type.Kind;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;

/** How one database's tables are written. The defaults are plain SQL. */
public interface Writing {
    /** What a connection that writes runs after the dialect's own setup. */
    default List<String> sessionSetup() {
        return List.of();
    }

    /** How a new column is declared. */
    default String columnType(RelDataType type, Dialect dialect) {
        Kind kind = Kind.of(type);
        return kind == Kind.BOOLEAN || kind.isInteger() ? kind.name() : dialect.typeName(type);
    }

    /** The type of a column of table names, which must tell two apart that differ in case. */
    default String nameType() {
        return "VARCHAR(128)";
    }

    /** Whether decimals and times are held as their text, and so with every digit. */
    default boolean holdsValuesAsText() {
        return false;
    }

    /** Whether a BOOLEAN column may be read back as an integer. */
    default boolean holdsBooleansAsIntegers() {
        return false;
    }

    default Optional<Triggers> triggers() {
        return Optional.empty();
    }
}
