package dev.mullion.dialects.capability;

import dev.mullion.plan.Column;
import dev.mullion.plan.type.Kind;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.type.RelDataType;

/**
 * A column with the ways to read it, each a function of its bare reference that keeps NULL as NULL.
 *
 * @param read gives exactly our value, to compute with
 * @param compared for a comparison or sort key; as {@code read}, but may leave out a check that would cost an index
 * @param fetched for the final select list; may leave to the connector's reader what it can check and convert
 * @param ordered see {@link Sql#ordered}
 * @param guessed whether its scale is a guess, so that a number which does not fit is a misfit whatever the config says
 */
public record StoredColumn(
        Column column,
        NativeColumn origin,
        UnaryOperator<String> read,
        UnaryOperator<String> compared,
        UnaryOperator<String> fetched,
        boolean ordered,
        boolean guessed) {
    /** A column whose stored values are ours as they are. */
    public static StoredColumn of(NativeColumn origin, RelDataType type) {
        UnaryOperator<String> bare = UnaryOperator.identity();
        return new StoredColumn(
                new Column(origin.name(), type, origin.nullable()), origin, bare, bare, bare, false, false);
    }

    /** Sets all three ways to read it. */
    public StoredColumn readAs(UnaryOperator<String> form) {
        return new StoredColumn(column, origin, form, form, form, ordered, guessed);
    }

    public StoredColumn comparedAs(UnaryOperator<String> form) {
        return new StoredColumn(column, origin, read, form, fetched, ordered, guessed);
    }

    public StoredColumn fetchedAs(UnaryOperator<String> form) {
        return new StoredColumn(column, origin, read, compared, form, ordered, guessed);
    }

    public StoredColumn inOurOrder() {
        return new StoredColumn(
                column, origin, read, compared, fetched, Kind.of(column.type()).sortsAsCarried(), guessed);
    }

    public StoredColumn guessing() {
        return new StoredColumn(column, origin, read, compared, fetched, ordered, true);
    }

    /** The same text as a type that is carried alike. */
    public StoredColumn typed(RelDataType type) {
        Column changed = new Column(column.name(), type, column.nullable(), column.note());
        return new StoredColumn(
                changed,
                origin,
                read,
                compared,
                fetched,
                ordered && Kind.of(type).sortsAsCarried(),
                guessed);
    }

    /** For a column that may read as NULL though the source holds none. */
    public StoredColumn mayBeNull() {
        Column changed = new Column(column.name(), column.type(), true, column.note());
        return new StoredColumn(changed, origin, read, compared, fetched, ordered, guessed);
    }

    public StoredColumn noting(String note) {
        Column changed = new Column(column.name(), column.type(), column.nullable(), note);
        return new StoredColumn(changed, origin, read, compared, fetched, ordered, guessed);
    }
}
