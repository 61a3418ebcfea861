package dev.mullion.dialects.write;

import dev.mullion.dialects.capability.Clause;
import dev.mullion.dialects.capability.Feature;
import dev.mullion.dialects.capability.FeatureCall;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.dialects.capability.Sql;
import dev.mullion.plan.Cardinality;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Digits;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.OuterValue;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.Subquery;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.Values;
import dev.mullion.plan.type.WidestType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/** Writes the expressions of one operator, over the columns of its input. */
final class ExpressionWriter {
    private final PlanWriter plans;
    private final Speller speller;
    private final List<Term> columns;

    ExpressionWriter(PlanWriter plans, List<Term> columns) {
        this.plans = plans;
        this.speller = plans.speller();
        this.columns = columns;
    }

    Term write(RexNode node) {
        if (node instanceof RexInputRef reference) {
            return columns.get(reference.getIndex());
        }
        if (node instanceof OuterValue outer) {
            return plans.outerValue(outer.getIndex());
        }
        if (Constant.is(node)) {
            return new Term(speller.literal(Constant.value(node), node.getType()), false, false, Set.of());
        }
        Optional<Form> form = Expressions.form(node);
        if (form.isPresent()) {
            return form(form.get(), node, false);
        }
        List<Term> operands = writeAll(Expressions.operands(node));
        Optional<Subquery> subquery = Subquery.of(node);
        if (subquery.isPresent()) {
            return subquery(subquery.get(), operands, node.getType());
        }
        Scalar scalar = Expressions.scalar(node)
                .orElseThrow(() -> new IllegalArgumentException("not an expression of a plan: " + node));
        List<RelDataType> types = Each.map(operands, operand -> operand.sql().type());
        Feature.OfScalar feature = new Feature.OfScalar(scalar, scalar.subject(node.getType(), types));
        String text = spell(feature, operands, node.getType());
        Term term = Term.computed(text, node.getType(), Kind.of(node.getType()) == Kind.BOOLEAN, operands);
        if (Digits.mayFade(scalar, node.getType(), types)) {
            return significant(term, scalar == Scalar.DIVIDE ? operands.subList(0, 1) : operands);
        }
        return scalar.isDeterministic() ? withUnchecked(term, feature, operands) : term.with(Term.Trait.VOLATILE);
    }

    /** A rounded decimal, checked for its digits unless one of the factors is 0. */
    Term significant(Term value, List<Term> factors) {
        List<Term> operands = Each.concat(List.of(value), factors);
        RelDataType type = value.sql().type();
        return Term.computed(
                spell(new Feature.OfScalar(Scalar.SIGNIFICANT, Kind.DECIMAL), operands, type), type, false, operands);
    }

    /** Notes the call's cheaper text, if it has one. One operand only, so that a misfit's column can still be named. */
    private Term withUnchecked(Term call, Feature feature, List<Term> operands) {
        for (int index = 0; index < operands.size(); index++) {
            Sql operand = operands.get(index).sql();
            Optional<Sql.Unchecked> cheaper =
                    speller.require(feature).spelling().flatMap(spelling -> spelling.unchecked(operand));
            if (cheaper.isPresent()) {
                List<Term> others = new ArrayList<>(operands);
                others.set(index, Term.computed(cheaper.get().text(), operand.type(), false, List.of()));
                return call.from(new Sql.Unchecked(
                        cheaper.get().column(),
                        spell(feature, others, call.sql().type())));
            }
        }
        return call;
    }

    List<Term> writeAll(List<RexNode> nodes) {
        return Each.map(nodes, this::write);
    }

    /** The conjuncts of a WHERE, HAVING or ON. */
    List<Term> writeConditions(List<RexNode> nodes) {
        return Each.map(
                nodes,
                node -> Expressions.form(node)
                        .map(form -> form(form, node, true))
                        .orElseGet(() -> write(node)));
    }

    private Term form(Form form, RexNode node, boolean condition) {
        RelDataType type = node.getType();
        List<RexNode> nodes = Expressions.operands(node);
        // Every database compares integers of two widths exactly, and a cast would cost the column its index.
        // H2, though, converts the values of a list to the column's type.
        boolean compares = form.comparison().isPresent()
                || (form == Form.IN && nodes.stream().noneMatch(ExpressionWriter::isWide));
        List<Term> operands = condition && (form == Form.AND || form == Form.OR)
                ? writeConditions(nodes)
                : writeAll(compares ? Each.map(nodes, Expressions::unwidened) : nodes);
        Term first = operands.get(0);
        return switch (form) {
            case AND, OR ->
                predicate(
                        operands.stream().map(speller::predicate).collect(Collectors.joining(" " + form + " ")),
                        operands);
            case NOT -> predicate("NOT " + speller.predicate(first), operands);
            case IS_NULL -> predicate(speller.compared(first).text() + " IS NULL", operands);
            case IS_NOT_NULL -> predicate(speller.compared(first).text() + " IS NOT NULL", operands);
            case EQUALS, NOT_EQUALS, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL, IN ->
                comparison(form, operands, condition);
            case NOT_DISTINCT -> notDistinct(operands);
            case CASE -> Term.computed(caseText(operands), type, false, operands);
            case COALESCE ->
                Term.computed(speller.call(values(operands), type).fill("COALESCE({*})"), type, false, operands);
            case GREATEST, LEAST ->
                Term.computed(spell(new Feature.OfExtreme(form, Kind.of(type)), operands, type), type, false, operands);
            case CAST, TRY_CAST -> cast(first, type, form == Form.TRY_CAST);
        };
    }

    private static boolean isWide(RexNode node) {
        return Constant.is(node) && Values.isWideInteger(Constant.value(node));
    }

    private Term comparison(Form form, List<Term> operands, boolean condition) {
        int longest = speller.dialect().longestList();
        if (operands.size() - 1 > longest) {
            throw new Refusal(
                    speller.dialect().title() + " is not sent an IN list of more than " + longest + " values");
        }
        List<Sql> values = Each.map(operands, speller::compared);
        List<String> keys = Each.map(values, keyFor(form, values));
        String exact = exactly(form, values, keys);
        return predicate(
                narrowing(form, values, condition)
                        .map(text -> text + " AND " + exact)
                        .orElse(exact),
                operands);
    }

    private String exactly(Form form, List<Sql> values, List<String> keys) {
        String plain = form == Form.IN
                ? keys.get(0) + " "
                        + speller.dialect()
                                .packedList(values.get(0), values.subList(1, values.size()))
                                .orElseGet(() -> "IN (" + String.join(", ", keys.subList(1, keys.size())) + ")")
                : keys.get(0) + " " + form.comparison().orElseThrow() + " " + keys.get(1);
        boolean matches = form == Form.EQUALS || (form == Form.IN && keys.size() == 2);
        List<String> matched = matches ? speller.matchKeys(values.get(0), values.get(1)) : keys;
        // The plain comparison is looser, and can use an index.
        return matched.equals(keys) ? plain : plain + " AND " + String.join(" = ", matched);
    }

    private Function<Sql, String> keyFor(Form form, List<Sql> values) {
        if (form == Form.EQUALS || form == Form.NOT_EQUALS || form == Form.IN) {
            return speller::equalityKey;
        }
        speller.require(new Feature.OfOrder(values.get(0).kind()));
        // A literal takes on the order of the column beside it.
        boolean ordered = values.stream().anyMatch(Sql::ordered)
                && values.stream().allMatch(value -> value.ordered() || value.origin() instanceof Sql.Literal);
        return ordered ? Sql::text : speller::forcedOrderKey;
    }

    private Optional<String> narrowing(Form form, List<Sql> values, boolean condition) {
        Optional<String> left = values.get(0).origin() instanceof Sql.Stored stored
                ? narrow(stored, form, values.subList(1, values.size()), condition)
                : Optional.empty();
        if (left.isEmpty() && form != Form.IN && values.get(1).origin() instanceof Sql.Stored stored) {
            return narrow(stored, form.mirrored(), values.subList(0, 1), condition);
        }
        return left;
    }

    private Optional<String> narrow(Sql.Stored column, Form form, List<Sql> others, boolean condition) {
        return condition
                ? speller.dialect().narrowCondition(column, form, others)
                : speller.dialect().narrow(column, form, others);
    }

    private Term notDistinct(List<Term> operands) {
        Sql left = speller.compared(operands.get(0));
        Sql right = speller.compared(operands.get(1));
        List<String> keys = speller.matchKeys(left, right);
        FeatureCall call =
                speller.call(List.of(left.withText(keys.get(0)), right.withText(keys.get(1))), Types.BOOLEAN);
        String text = speller.require(Clause.NOT_DISTINCT)
                .spelling()
                .map(spelling -> spelling.write(call))
                .orElseGet(() -> call.fill("({0} IS NOT DISTINCT FROM {1})"));
        return Term.computed(text, Types.BOOLEAN, true, operands);
    }

    private String caseText(List<Term> operands) {
        StringBuilder text = new StringBuilder("CASE");
        int last = operands.size() - 1;
        for (int index = 0; index < last; index += 2) {
            text.append(" WHEN ").append(speller.predicate(operands.get(index)));
            text.append(" THEN ").append(speller.value(operands.get(index + 1)).text());
        }
        return text.append(" ELSE ")
                .append(speller.value(operands.get(last)).text())
                .append(" END")
                .toString();
    }

    private Term cast(Term operand, RelDataType type, boolean orNull) {
        Kind from = operand.sql().kind();
        if (from == Kind.of(type)
                && from != Kind.DECIMAL
                && (!from.isNested() || WidestType.reads(type, operand.sql().type()))) {
            return operand.typed(type);
        }
        List<Term> operands = List.of(operand);
        String text = spell(new Feature.OfCast(from, Kind.of(type), orNull), operands, type);
        return Term.computed(text, type, false, operands);
    }

    private Term subquery(Subquery subquery, List<Term> operands, RelDataType type) {
        speller.require(
                switch (subquery.question()) {
                    case EXISTS -> Clause.EXISTS_SUBQUERY;
                    case IN -> Clause.IN_SUBQUERY;
                    case ROWS -> Clause.LATERAL;
                    case VALUE ->
                        Cardinality.atMostOne(subquery.plan()) ? Clause.SINGLE_ROW_SUBQUERY : Clause.SCALAR_SUBQUERY;
                });
        PlanWriter inside = plans.inside(subquery.outerValues(operands));
        Select select = inside.write(subquery.plan());
        Term term = switch (subquery.question()) {
            case EXISTS -> predicate("EXISTS (" + select.named(speller) + ")", operands);
            case VALUE, ROWS -> Term.computed("(" + select.named(speller) + ")", type, false, operands);
            // MySQL refuses a LIMIT directly inside IN.
            case IN ->
                membership(
                        operands,
                        select.isCut() ? inside.wrap(select) : select,
                        !subquery.outerValues(operands).isEmpty());
        };
        return term.with(Term.Trait.SUBQUERY);
    }

    private Term membership(List<Term> operands, Select candidates, boolean correlated) {
        List<String> keys =
                speller.matchKeys(speller.compared(operands.get(0)), speller.compared(candidates.items.get(0)));
        String query = candidates.text(speller, keys.subList(1, 2), false);
        return predicate(
                correlated ? speller.dialect().correlatedIn(keys.get(0), query) : keys.get(0) + " IN (" + query + ")",
                operands);
    }

    private String spell(Feature feature, List<Term> operands, RelDataType type) {
        return speller.spell(feature, speller.call(values(operands), type));
    }

    private List<Sql> values(List<Term> terms) {
        return Each.map(terms, speller::value);
    }

    private static Term predicate(String text, List<Term> parts) {
        return Term.computed("(" + text + ")", Types.BOOLEAN, true, parts);
    }
}
