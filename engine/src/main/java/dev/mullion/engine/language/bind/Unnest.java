package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.language.function.Functions;
import dev.mullion.engine.language.function.Operand;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.Unnesting;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;

/**
 * A relation with a row for each element of an array, in either language.
 *
 * @param plan has the input's columns in their places
 * @param position counts each array's elements from 1
 */
record Unnest(RelNode plan, Field element, Field position) {
    /**
     * Unnests a value of the input's rows.
     *
     * @param outer whether a row with no elements stays, with NULL for the element and its position
     */
    static Unnest of(Binding binding, Relation input, NamedExpression array, boolean outer) {
        Functions functions = binding.functions();
        RelDataType type = array.value().getType();
        if (array.operand().equals(Operand.NULL) || (array.document().isPresent() && !Types.holdsJson(type))) {
            return single(input, array, outer);
        }
        if (Kind.of(type) != Kind.TEXT && !(Types.holdsJson(type) && Kind.of(type) != Kind.MAP)) {
            throw ErrorCode.TYPE_MISMATCH.error(
                    "UNNEST takes an array, and " + array.name() + " is " + Types.shortName(type));
        }
        RexNode json = functions.value(functions.cast(array.operand(), Types.JSON));
        Projection before = new Projection(input.plan());
        RexNode empty = outer ? before.reference(isEmpty(json)) : Constant.of(false);
        int column = before.column(
                outer ? Expressions.choose(isEmpty(json), Constant.of("[null]", Types.JSON), json) : json,
                array.name());
        RelNode rows = new Unnesting(before.plan(), column);
        int width = Plans.width(rows);
        Optional<DocumentField> inside = array.document().map(DocumentField::element);
        RelDataType element =
                Kind.of(type) == Kind.ARRAY ? Types.element(type) : Kind.of(type) == Kind.ROW ? type : Types.JSON;
        String place = inside.map(DocumentField::place).orElse("an element of " + array.name());
        RexNode raw = Expressions.column(rows, width - 2);
        RexNode number = Expressions.column(rows, width - 1);
        return of(
                rows,
                new NamedExpression(
                                array.name(),
                                Types.isJson(element) ? raw : new DocumentPaths(binding).read(raw, element, place))
                        .from(inside),
                outer ? Expressions.choose(empty, Constant.of(null, Types.BIGINT), number) : number);
    }

    /** The rows of several arrays side by side, with a field for the element of each. */
    record Zipped(RelNode plan, List<Field> elements, Field position) {}

    /** As {@link #of}, for arrays of which the shorter are made up with NULLs. */
    static Zipped zipped(Binding binding, Relation input, List<RexNode> arrays, boolean outer) {
        Functions functions = binding.functions();
        RexNode all = arrays.size() == 1
                ? arrays.get(0)
                : functions.value(functions.call("_ZIP", Each.map(arrays, Operand::of)));
        Unnest rows = of(binding, input, new NamedExpression("element", all), outer);
        Projection parts = new Projection(rows.plan());
        List<Field> elements = Each.index(arrays.size(), index -> {
            RexNode element = arrays.size() == 1
                    ? rows.element().reference()
                    : functions.value(functions.call(
                            "_FIELD", List.of(rows.element().operand(), Operand.of(Constant.of(index + 1)))));
            return new Field("element", parts.column(element, "element"), element.getType());
        });
        return new Zipped(parts.plan(), elements, rows.position());
    }

    /** A field that holds no arrays is an array of itself. */
    private static Unnest single(Relation input, NamedExpression value, boolean outer) {
        RexNode present = Expressions.test(Form.IS_NOT_NULL, value.value());
        return outer
                ? of(input.plan(), value, Expressions.where(present, Constant.of(1L)))
                : of(input.filter(present).plan(), value, Constant.of(1L));
    }

    private static Unnest of(RelNode rows, NamedExpression element, RexNode position) {
        Projection after = new Projection(rows);
        Field first = element.at(after.column(element.value(), element.name()));
        Field second = new Field("ordinality", after.column(position, "ordinality"), Types.BIGINT);
        return new Unnest(after.plan(), first, second);
    }

    private static RexNode isEmpty(RexNode json) {
        RexNode whole = Expressions.call(Scalar.JSON_TEXT, Types.TEXT, json, Constant.of("$"));
        RexNode none = Expressions.test(
                Form.EQUALS, Expressions.call(Scalar.JSON_ARRAY_LENGTH, Types.INTEGER, json), Constant.of(0));
        return Expressions.call(Form.COALESCE, Types.BOOLEAN, List.of(none, Expressions.test(Form.IS_NULL, whole)));
    }
}
