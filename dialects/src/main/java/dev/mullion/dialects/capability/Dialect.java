package dev.mullion.dialects.capability;

import dev.mullion.plan.Each;
import dev.mullion.plan.Form;
import dev.mullion.plan.Frame;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;

/** One SQL database's spelling and types, beside its {@link CapabilityTable}. Holds no state and does no I/O. */
public interface Dialect extends SourceKind {
    /** How NULLs can be placed in an ordering. */
    enum NullOrder {
        /** By NULLS FIRST and NULLS LAST. */
        STATED,
        /** They sort below every value; the other way takes an extra key. */
        LOWEST,
        /** They sort above every value; the other way takes an extra key. */
        HIGHEST
    }

    /** Whether this is the dialect of a server with these JDBC product name and version text. */
    default boolean recognizes(String product, String productVersion) {
        return product.equalsIgnoreCase(title());
    }

    /** The type of a column and how to read it. Every column gets one, text at the least. */
    StoredColumn column(NativeColumn column, ReadOptions options);

    /** The type's name in a CAST. */
    String typeName(RelDataType type);

    /** A constant that the source takes for this type. May throw {@link Refusal} for a value that it cannot hold. */
    String literal(Object value, RelDataType type, Version version);

    default String cast(String value, RelDataType type) {
        return "CAST(" + value + " AS " + typeName(type) + ")";
    }

    default String nullLiteral(RelDataType type) {
        return cast("NULL", type);
    }

    default String quote(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }

    default String tableName(String schema, String table) {
        return quote(schema) + "." + quote(table);
    }

    default NullOrder nullOrder() {
        return NullOrder.STATED;
    }

    /** What follows ORDER BY, or takes its place when {@code sorted} is false, with a leading space. */
    default String limit(long offset, OptionalLong count, boolean sorted) {
        return (count.isPresent() ? " LIMIT " + count.getAsLong() : "") + (offset > 0 ? " OFFSET " + offset : "");
    }

    /** A query of literal rows, at least one and of at least one column, that gives them the names. */
    default String rows(List<List<String>> rows, List<String> names) {
        String values = Each.text(rows, row -> "(" + String.join(", ", row) + ")");
        return "SELECT * FROM (VALUES " + values + ") v (" + String.join(", ", names) + ")";
    }

    /** A predicate as a boolean value, for a database that keeps the two apart. */
    default String asValue(String predicate) {
        return predicate;
    }

    /** A boolean value as a predicate. */
    default String asPredicate(String value) {
        return value;
    }

    /** A computed value as it stands in the final select list, in a form that the connector reads without loss. */
    default String output(Sql value) {
        return value.text();
    }

    /**
     * A predicate on a bare column that an index can serve, sent beside the exact one. It must be true wherever the
     * exact one is, and never false where that is NULL.
     *
     * @param comparison one of the six comparisons, or IN
     * @param others the other operand, or the candidates of an IN
     */
    default Optional<String> narrow(Sql.Stored column, Form comparison, List<Sql> others) {
        return Optional.empty();
    }

    /** As {@link #narrow}, in a row's condition, where NULL and false both drop the row: it may be false for NULL. */
    default Optional<String> narrowCondition(Sql.Stored column, Form comparison, List<Sql> others) {
        return narrow(column, comparison, others);
    }

    /** Whether a join can find the rows that have this key without comparing every pair. */
    default boolean looksUp(StoredColumn key) {
        return true;
    }

    /** Whether a derived table that an outer join pads is safe to merge, if it has a constant column or a subquery. */
    default boolean mergesPaddedTables() {
        return true;
    }

    /** Whether, beside an aggregate or a window, it still computes only the branch of a CASE that is taken. */
    default boolean skipsBranchesBesideAggregates() {
        return true;
    }

    /**
     * The value's equality key for matching rows with another's, where the source could take two of different types for
     * equal as it hashes or looks them up. Empty if the plain key will do.
     */
    default Optional<String> matchKey(Sql value, Sql other) {
        return Optional.empty();
    }

    /** Whether the bare column is in our order when NULLs may stand where the source puts them, so an index can sort. */
    default boolean sortsBare(Sql.Stored column) {
        return false;
    }

    /** Whether a value is among those of a query that reads outer columns. */
    default String correlatedIn(String value, String query) {
        return value + " IN (" + query + ")";
    }

    /** Whether one SELECT may have several windows; if not, each reads a derived table. */
    default boolean takesSeveralWindows() {
        return true;
    }

    /** Whether the value may be a window's key, or an ordered DISTINCT argument, as it is; if not, a derived table names it. */
    default boolean takesRepeatedKey(Sql key) {
        return true;
    }

    /** Why the source gets this frame wrong whatever the function, if it does. */
    default Optional<String> objectionTo(Frame frame) {
        return Optional.empty();
    }

    /** Why the source could not plan this operator, though it has every feature in it. */
    default Optional<String> objectionTo(RelNode operator) {
        return Optional.empty();
    }

    /** Why the source could not compile this statement, if it passes one of its limits. */
    default Optional<String> objectionToStatement(String statement) {
        return Optional.empty();
    }

    /** The most candidates that one IN list may have. */
    default int longestList() {
        return Integer.MAX_VALUE;
    }

    /** What may follow a value in the place of {@code IN} and these candidates, if the source reads that sooner. */
    default Optional<String> packedList(Sql value, List<Sql> candidates) {
        return Optional.empty();
    }

    /** Statements to run on each new connection, so that its settings cannot change an answer. */
    default List<String> sessionSetup(Version version) {
        return List.of();
    }

    /**
     * A query of what JDBC's metadata does not tell of a table's columns, with parameters for the schema and the table. A row is a name and a collation. It may go on with the name of the type under the declared one, and then with any
     * text if the column can hold NULL despite its declaration.
     */
    default Optional<String> columnQuery(Version version) {
        return Optional.empty();
    }

    /** Whether its tables may lack statistics, so that one's first rows are counted, under a LIMIT. */
    default boolean countsUnanalysed() {
        return false;
    }

    /** Whether a lateral join that asks for each key's first rows walks an index for them, which has NULLs above all values. */
    default boolean seeksEachKey() {
        return false;
    }

    /** A query of one text of about so many bytes, by which the network is timed; empty for a database in this process. */
    default Optional<String> paddingQuery(int bytes) {
        return Optional.empty();
    }

    /** A query of a table's approximate row count, from statistics, with parameters for the schema and the table. */
    default Optional<String> rowEstimateQuery() {
        return Optional.empty();
    }

    /**
     * A query with two parameters, schema and table, that reads the server's statistics. A row is a column's name, its
     * number of distinct values (negative for a share of the rows), its share of NULLs, some of its numbers or
     * times, the extremes among them, parted by commas, and the correlation of its order with that of the stored rows.
     */
    default Optional<String> statisticsQuery() {
        return Optional.empty();
    }

    /** How a cluster passes our SQL through to this database; empty if it cannot. */
    default Optional<ClusterRelay> relay() {
        return Optional.empty();
    }

    /** The error in a value behind one of the database's errors, if that is what it is. */
    Optional<Fault.Found> fault(String sqlState, int vendorCode, String message);
}
