package dev.mullion.engine.source;

import dev.mullion.engine.access.User;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.DocumentTable;
import dev.mullion.plan.SourceTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The Calcite adapter of a database, a folder of files or a service: a schema and a convention. Making one does no I/O, so a source that is down fails only the queries
 * that name it. Every method may be called from several threads, and fails with a {@link MullionException}.
 */
public interface Source extends AutoCloseable {
    /** A source whose capabilities can be cut back while it runs, as they are when a probe fails. */
    interface Narrowable extends Source {
        /** Keeps more features in the engine from now on, each id with its reason. */
        void disable(Map<String, String> features);
    }

    /**
     * A source of Mullion's own, such as {@code system}. Every user has it, and it decides what each sees of it. It has
     * one schema, of its own name. Its tables need their source's name, so that they never make a user's own bare name
     * ambiguous.
     */
    interface BuiltIn extends Source {
        /** Only the tables and rows that the user may see. */
        TableSchema tables(User user);

        @Override
        default SourceSchema schema(Inquiry inquiry) {
            return schemas(inquiry.user());
        }

        default SourceSchema schemas(User user) {
            return SourceSchema.of(name(), name(), () -> tables(user));
        }

        @Override
        default SourceDescription describe() {
            return new SourceDescription("Mullion", convention().profile());
        }

        /** What it reads belongs to the engine. */
        @Override
        default void close() {}
    }

    default String name() {
        return convention().getName();
    }

    /** All its schemas and tables, whatever the user was granted. Statements reach them through the catalog. */
    SourceSchema schema(Inquiry inquiry);

    SourceConvention convention();

    /**
     * Looks for a lesson in a misfit, or a value that cannot be read, that a query has met while it read a table with {@linkplain SourceTable#isGuessed guessed} columns.
     *
     * @return the failure to give in its place, which is a passing one if the table now has a type that may hold the value
     */
    default Optional<MullionException> learn(SourceTable table, MullionException misfit) {
        return Optional.empty();
    }

    /**
     * Looks through all of a table's documents for a field that its schema lacks; may block. A table whose schema came
     * from all of its documents has nothing to find.
     *
     * @param parents the names, as stored, of the objects around the field; arrays between them have no name
     * @return the table with a schema that has the field, or nothing if no document has it
     */
    default Optional<DocumentTable> withField(DocumentTable table, List<String> parents, Name name, QueryScope scope) {
        return Optional.empty();
    }

    /** The names of the columns of a table's primary key; none if it has no such key. May block. */
    default List<String> primaryKey(SourceTable table, QueryScope scope) {
        return List.of();
    }

    /** The keys and comments of all its tables. May block. */
    default Declarations declarations(QueryScope scope) {
        return Declarations.NONE;
    }

    /** The column that the config names as the time at which each of a table's rows was added. */
    default Optional<String> changeTime(String schema, String table) {
        return Optional.empty();
    }

    /** What it is and what it can take. Connects if it has not yet. */
    SourceDescription describe();

    /** Asks the source something small, past every cache, and fails if it is down. False if there is nothing to ask. */
    default boolean ping() {
        schema(Inquiry.anew(new QueryScope())).schemaNames();
        return true;
    }

    /** Forgets what it has cached of schemas and tables, which ends the plans made for them. */
    default void refresh() {}

    @Override
    void close();
}
