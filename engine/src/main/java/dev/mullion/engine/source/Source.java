package dev.mullion.engine.source;

import dev.mullion.engine.access.User;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.plan.Column;
import dev.mullion.plan.SourceTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rel.RelNode;

/**
 * A database, a folder of files or a service. Making one does no I/O, so a source that is down fails only the queries
 * that name it. Every method may be called from several threads, and fails with a {@link MullionException}.
 */
public interface Source extends AutoCloseable {
    /** A source whose capabilities can be cut back while it runs, as they are when a probe fails. */
    interface Narrowable extends Source {
        /** Keeps more features in the engine from now on, each id with its reason. */
        void disable(Map<String, String> features);
    }

    /**
     * A source of Mullion's own, such as {@code system}. Every user has it, and it decides what each sees of it. It
     * has one schema, of its own name. Its tables need their source's name, so that they never make a user's own bare
     * name ambiguous.
     */
    interface BuiltIn extends Source {
        /** This source with only the tables and rows that the user may see. Plans are offered to the operator's. */
        Source as(User user);

        @Override
        default String defaultSchema() {
            return name();
        }

        @Override
        default List<String> schemas() {
            return List.of(name());
        }

        @Override
        default Pushdown pushdown() {
            return Pushdown.AUTO;
        }

        @Override
        default int connectionLimit() {
            return Integer.MAX_VALUE;
        }

        @Override
        default void refresh() {}

        /** What it reads belongs to the engine. */
        @Override
        default void close() {}
    }

    String name();

    /** The schema that {@code source.table} means. */
    String defaultSchema();

    List<String> schemas();

    /** The names of the tables and views in one of {@link #schemas}. */
    List<String> tables(String schema);

    /** Those of {@link #tables} that are views. */
    default Set<String> views(String schema) {
        return Set.of();
    }

    /** The columns of as many of {@link #tables} as the source can describe in one go, by table. */
    default Map<String, List<Column>> columns(String schema) {
        return Map.of();
    }

    /** One of {@link #tables}, spelled exactly as there. */
    SourceTable table(String schema, String name);

    /** The same for a statement that may be cancelled, which matters where finding the columns takes long. */
    default SourceTable table(String schema, String name, QueryScope scope) {
        return table(schema, name);
    }

    /**
     * Looks for a lesson in a misfit, or a value that cannot be read, that a query has met while it read a table with {@linkplain SourceTable#isGuessed guessed} columns.
     *
     * @return the failure to give in its place, which is a passing one if the table now has a type that may hold the value
     */
    default Optional<MullionException> learn(SourceTable table, MullionException misfit) {
        return Optional.empty();
    }

    /** The column that the config names as the time at which each of a table's rows was added. */
    default Optional<String> changeTime(String schema, String table) {
        return Optional.empty();
    }

    /**
     * Asks whether the source computes the whole plan exactly. Every scan in the plan is of this source's tables. A
     * lone scan must be accepted. Sends nothing to the source.
     *
     * @param pushdown AUTO or ALWAYS, or NEVER when the plan is a lone scan
     */
    Translation offer(RelNode plan, Pushdown pushdown);

    /** The source's own {@code pushdown} option. */
    Pushdown pushdown();

    /** How many of its fragments may be open at once. */
    int connectionLimit();

    default SnapshotSharing sharing() {
        return SnapshotSharing.NONE;
    }

    /** What it is and what it can take. Connects if it has not yet. */
    SourceDescription describe();

    /** Asks the source something small, past every cache, and fails if it is down. False if there is nothing to ask. */
    default boolean ping() {
        schemas();
        return true;
    }

    /** Forgets what it has cached of schemas and tables. Called before a name is reported as unknown. */
    void refresh();

    @Override
    void close();
}
