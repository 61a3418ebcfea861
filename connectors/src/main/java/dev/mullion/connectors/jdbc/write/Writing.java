package dev.mullion.connectors.jdbc.write;

import dev.mullion.dialects.capability.Dialect;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.sql.Connection;
import java.sql.SQLException;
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

    /** Whether decimals and times are written as their text. */
    default boolean holdsValuesAsText() {
        return false;
    }

    /** Whether a BOOLEAN column may be read back as an integer. */
    default boolean holdsBooleansAsIntegers() {
        return false;
    }

    /** How a saved table declares a column so that it reads back as that very type; empty if it cannot. */
    default Optional<String> exactType(RelDataType type, Dialect dialect) {
        return Kind.of(type).isRich() || Types.isDuration(type)
                ? Optional.empty()
                : Optional.of(columnType(type, dialect));
    }

    /**
     * The statements that make a table and give it a comment.
     *
     * @param note plain text
     * @param literal the same as SQL's constant
     */
    default List<String> creation(String table, String columns, String note, String literal) {
        return List.of("CREATE TABLE " + table + " (" + columns + ")", "COMMENT ON TABLE " + table + " IS " + literal);
    }

    /** A query, of a schema and a table's name, whose one value holds the table's comment. */
    String commentQuery();

    /** The statements that give a table another name in its schema, in the place of one that may have it. */
    default List<String> renaming(Dialect dialect, String schema, String from, String to, boolean replacing) {
        String rename = "ALTER TABLE " + dialect.tableName(schema, from) + " RENAME TO " + dialect.quote(to);
        return replacing ? List.of("DROP TABLE " + dialect.tableName(schema, to), rename) : List.of(rename);
    }

    /** The significant digits that a decimal keeps, whatever its column declares. */
    default int decimalDigits() {
        return Types.MAX_PRECISION;
    }

    /** Whether CREATE TABLE takes effect at once, and no rollback undoes it. */
    default boolean commitsDefinitions() {
        return false;
    }

    /** Adds all the rows by a way that is quicker than INSERT; false, with none read, if there is no such way. */
    default boolean load(Connection connection, String table, String columns, BatchStream rows) throws SQLException {
        return false;
    }

    default Optional<Triggers> triggers() {
        return Optional.empty();
    }
}
