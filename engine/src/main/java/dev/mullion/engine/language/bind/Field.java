package dev.mullion.engine.language.bind;

import dev.mullion.engine.language.function.Operand;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/**
 * A name for a column of a relation's plan.
 *
 * @param qualifier an alias, or a table's source, schema and name; empty for none
 * @param untyped the NULL, quoted literal or parameter that every row holds, which may still take another type
 * @param document where its values come from, if they are a schema-on-read table's, unchanged
 */
record Field(
        List<String> qualifier,
        String name,
        int column,
        RelDataType type,
        Exposure exposure,
        Optional<Operand> untyped,
        Optional<DocumentField> document) {

    /** What finds a field. */
    enum Exposure {
        PLAIN,
        /** One side's copy of a USING column, which a bare name and {@code *} pass over. */
        QUALIFIED,
        /** Only its name: no star stands for it. */
        UNLISTED
    }

    Field(String name, int column, RelDataType type) {
        this(List.of(), name, column, type, Exposure.PLAIN, Optional.empty(), Optional.empty());
    }

    RexNode reference() {
        return new RexInputRef(column, type);
    }

    /** The column as one of several that must find a common type. */
    Operand operand() {
        return untyped.orElseGet(() -> Operand.of(reference()));
    }

    Field named(String other) {
        return new Field(qualifier, other, column, type, exposure, untyped, document);
    }

    Field at(int other) {
        return new Field(qualifier, name, other, type, exposure, untyped, document);
    }

    /** The column as a join or a table in FROM gives it: only NULL stays without a type. */
    Field settled() {
        return new Field(qualifier, name, column, type, exposure, untyped.filter(Operand.NULL::equals), document);
    }

    Field qualified(List<String> other) {
        return new Field(other, name, column, type, exposure, untyped, document);
    }

    Field from(Optional<DocumentField> other) {
        return new Field(qualifier, name, column, type, exposure, untyped, other);
    }

    Field exposed(Exposure other) {
        return new Field(qualifier, name, column, type, other, untyped, document);
    }

    /** The name as a message shows it. */
    String fullName() {
        return qualifier.isEmpty() ? name : qualifier.get(qualifier.size() - 1) + "." + name;
    }
}
