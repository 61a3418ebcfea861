package dev.mullion.engine.language.bind;

import dev.mullion.engine.language.function.Operand;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.type.CatalogType;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.Locale;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;

/** The casts between the name of an object and its OID, which read the catalog's tables through formulas. */
record CatalogCasts(ExpressionBinder binder) {
    /** The rows with each reference and each vector as its text, which is all that a client is to see of it. */
    static Relation shown(Relation rows, Environment environment) {
        if (rows.visible().stream().noneMatch(field -> isSpelled(field.type()))) {
            return rows;
        }
        CatalogCasts casts =
                new CatalogCasts(new ExpressionBinder(new ColumnScope(environment, rows), "the select list"));
        return rows.project(Each.map(rows.visible(), field -> new NamedExpression(field.name(), casts.shown(field))));
    }

    private RexNode shown(Field field) {
        RexNode text = binder.functions().value(operandFor(Operand.of(field.reference()), Types.TEXT));
        return field.type().equals(CatalogType.VECTOR) ? Expressions.cast(text, CatalogType.VECTOR_TEXT) : text;
    }

    /** What an ordinary cast takes to the right value of the type. */
    Operand operandFor(Operand operand, RelDataType target) {
        RelDataType source =
                operand instanceof Operand.Typed typed ? typed.node().getType() : Types.TEXT;
        if (CatalogType.isReference(target) && Kind.of(source) == Kind.TEXT) {
            return binder.formulas().call("_" + upper(target), operand);
        }
        if (!isSpelled(source) || Kind.of(target) != Kind.TEXT) {
            return operand;
        }
        return source.equals(CatalogType.VECTOR)
                ? binder.formulas().call("ARRAY_TO_STRING", operand, new Operand.Text(" "))
                : binder.formulas()
                        .call("_" + upper(source) + "_NAME", binder.functions().cast(operand, CatalogType.OID));
    }

    private static boolean isSpelled(RelDataType type) {
        return CatalogType.isReference(type) || type.equals(CatalogType.VECTOR);
    }

    private static String upper(RelDataType type) {
        return type.toString().toUpperCase(Locale.ROOT);
    }
}
