package dev.mullion.engine.language.bind;

import dev.mullion.engine.language.function.Functions;
import dev.mullion.engine.language.function.Operand;
import dev.mullion.engine.language.function.ParameterValue;
import dev.mullion.engine.language.parse.QueryShape;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What may differ between two statements of one shape: the literals, and numbered after them, the parameters. */
public record StatementInputs(List<QueryShape.Literal> literals, List<@Nullable Object> parameters) {
    public int size() {
        return literals.size() + parameters.size();
    }

    /** A literal's text, or a parameter's value. */
    public @Nullable Object value(int index) {
        return index < literals.size() ? literals.get(index).text() : parameters.get(index - literals.size());
    }

    /** The input as {@link ExpressionBinder} binds it. */
    Operand operand(int index) {
        if (index >= literals.size()) {
            return ParameterValue.operand(value(index), _type -> {});
        }
        QueryShape.Literal literal = literals.get(index);
        return literal.number() ? Functions.number(literal.text()) : new Operand.Text(literal.text());
    }
}
