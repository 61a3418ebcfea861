package dev.mullion.engine.language.bind;

import dev.mullion.engine.language.function.Operand;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexNode;

/**
 * A named expression, such as an item of a select list.
 *
 * @param untyped as in {@link Field}
 * @param document as in {@link Field}
 */
record NamedExpression(String name, RexNode value, Optional<Operand> untyped, Optional<DocumentField> document) {
    NamedExpression(String name, RexNode value, Optional<Operand> untyped) {
        this(name, value, untyped, Optional.empty());
    }

    NamedExpression(String name, RexNode value) {
        this(name, value, Optional.empty());
    }

    static NamedExpression of(Field field) {
        return new NamedExpression(field.name(), field.reference(), field.untyped(), field.document());
    }

    NamedExpression with(RexNode other) {
        return new NamedExpression(name, other, untyped, document);
    }

    NamedExpression named(String other) {
        return new NamedExpression(other, value, untyped, document);
    }

    NamedExpression from(Optional<DocumentField> other) {
        return new NamedExpression(name, value, untyped, other);
    }

    /** The field that names this value once a plan has it in that column. */
    Field at(int column) {
        return new Field(List.of(), name, column, value.getType(), Field.Exposure.PLAIN, untyped, document);
    }

    Operand operand() {
        return untyped.orElseGet(() -> Operand.of(value));
    }
}
