package dev.mullion.connectors.mongo.pipeline;

import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.A;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.B;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.NAN;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.NULL;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.call;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.choose;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.hasType;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.isNull;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.let;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.text;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.unlessNull;

import dev.mullion.dialects.capability.Clause;
import dev.mullion.dialects.capability.Feature;
import dev.mullion.dialects.capability.Profile;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.bson.BsonArray;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonValue;

/** Writes expressions over some columns, with SQL's logic of NULL. Throws {@link Refusal} for one that stays here. */
record TermWriter(Profile profile, boolean collated, List<PipelineTerm> columns) {
    /** Stands for NaN where order counts: MongoDB puts NaN below the numbers, and strings above them. */
    private static final BsonValue ABOVE_NUMBERS = text("NaN");

    PipelineTerm term(RexNode node) {
        if (node instanceof RexInputRef reference) {
            return columns.get(reference.getIndex());
        }
        if (Constant.is(node)) {
            if (Kind.of(node.getType()).isRich()) {
                throw new Refusal("MongoDB is sent no value of a type that it lacks");
            }
            return PipelineTerm.computed(node.getType(), BsonLiterals.expression(Constant.value(node)));
        }
        Optional<Scalar> scalar = Expressions.scalar(node);
        if (scalar.isPresent()) {
            return new ScalarWriter(this, node).call(scalar.get());
        }
        Form form = Expressions.form(node).orElseThrow(() -> new Refusal("MongoDB is not sent subqueries"));
        List<RexNode> operands = Expressions.operands(node);
        return switch (form) {
            case AND, OR -> truth(connective(values(operands), form == Form.OR));
            case NOT -> truth(unlessNull(call("$not", A), value(operands.get(0))));
            case IS_NULL -> truth(isAbsent(term(operands.get(0))));
            case IS_NOT_NULL -> truth(call("$not", isAbsent(term(operands.get(0)))));
            case EQUALS, NOT_EQUALS, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL -> truth(comparison(node, form));
            case NOT_DISTINCT -> {
                profile.require(Clause.NOT_DISTINCT);
                yield truth(call("$eq", equalityKey(term(operands.get(0))), value(operands.get(1))));
            }
            case IN -> truth(in(operands));
            case CASE -> PipelineTerm.computed(node.getType(), choice(values(operands)));
            case COALESCE ->
                PipelineTerm.computed(
                        node.getType(),
                        operands.size() == 1 ? value(operands.get(0)) : call("$ifNull", values(operands)));
            case CAST, TRY_CAST -> new ScalarWriter(this, node).cast(form == Form.TRY_CAST);
            case GREATEST, LEAST -> throw refusal(new Feature.OfExtreme(form, Kind.of(node.getType())));
        };
    }

    BsonValue value(RexNode node) {
        return term(node).value();
    }

    List<BsonValue> values(List<RexNode> nodes) {
        return Each.map(nodes, this::value);
    }

    /** Something that is true exactly when the condition is; NULL and FALSE need not be told apart. */
    BsonValue holds(RexNode condition) {
        if (Expressions.is(condition, Form.AND) || Expressions.is(condition, Form.OR)) {
            return call(
                    Expressions.is(condition, Form.AND) ? "$and" : "$or",
                    Each.map(Expressions.operands(condition), this::holds));
        }
        return value(condition);
    }

    BsonValue equalityKey(PipelineTerm term) {
        requireComparable(new Feature.OfEquality(term.kind()), term);
        return term.value();
    }

    BsonValue orderKey(PipelineTerm term) {
        requireComparable(new Feature.OfOrder(term.kind()), term);
        return term.kind() == Kind.DOUBLE
                ? let(choose(call("$eq", A, NAN), ABOVE_NUMBERS, A), term.value())
                : term.value();
    }

    /** The value that an order key stands for. */
    static BsonValue ofOrderKey(BsonValue key, Kind kind) {
        return kind == Kind.DOUBLE ? choose(hasType(key, "string"), NAN, key) : key;
    }

    /** Any value is JSON, so a JSON column needs no check. */
    static BsonValue isAbsent(PipelineTerm term) {
        return Types.holdsJson(term.type())
                ? hasType(term.bson(), "missing", "null", "undefined")
                : isNull(term.value());
    }

    /** Why a feature that has no form here stays in the engine. */
    Refusal refusal(Feature feature) {
        profile.require(feature);
        throw new IllegalStateException("MongoDB's table lists " + feature.id() + ", which has no pipeline form");
    }

    private void requireComparable(Feature feature, PipelineTerm term) {
        profile.require(feature);
        if (collated && term.kind() == Kind.TEXT) {
            throw new Refusal("the view compares text by its own collation, which a query cannot replace");
        }
    }

    private static PipelineTerm truth(BsonValue value) {
        return PipelineTerm.computed(Types.BOOLEAN, value);
    }

    private static BsonValue connective(List<BsonValue> operands, boolean decisive) {
        BsonValue settles = BsonBoolean.valueOf(decisive);
        return let(
                choose(
                        call("$in", settles, A),
                        settles,
                        choose(call("$in", NULL, A), NULL, BsonBoolean.valueOf(!decisive))),
                new BsonArray(operands));
    }

    private BsonValue comparison(RexNode node, Form form) {
        Function<PipelineTerm, BsonValue> key =
                form == Form.EQUALS || form == Form.NOT_EQUALS ? this::equalityKey : this::orderKey;
        Optional<Comparison> simple =
                Comparison.of(node).filter(each -> !each.bson().equals(NAN));
        if (simple.isPresent()) {
            Comparison against = simple.get();
            return unlessNull(
                    call(Comparison.operator(against.form()), A, call("$literal", against.bson())),
                    key.apply(term(against.operand())));
        }
        List<RexNode> sides = Expressions.operands(node);
        return let(
                choose(call("$or", isNull(A), isNull(B)), NULL, call(Comparison.operator(form), A, B)),
                key.apply(term(sides.get(0))),
                key.apply(term(sides.get(1))));
    }

    private BsonValue in(List<RexNode> operands) {
        List<RexNode> candidates = operands.subList(1, operands.size());
        BsonValue list = candidates.stream().allMatch(Constant::is)
                ? call("$literal", Each.map(candidates, each -> BsonLiterals.of(Constant.value(each))))
                : new BsonArray(values(candidates));
        BsonValue otherwise = choose(call("$in", NULL, B), NULL, BsonBoolean.FALSE);
        return let(
                choose(isNull(A), NULL, choose(call("$in", A, B), BsonBoolean.TRUE, otherwise)),
                equalityKey(term(operands.get(0))),
                list);
    }

    private static BsonValue choice(List<BsonValue> operands) {
        BsonArray branches = new BsonArray();
        for (int index = 0; index + 1 < operands.size(); index += 2) {
            branches.add(new BsonDocument("case", operands.get(index)).append("then", operands.get(index + 1)));
        }
        BsonValue otherwise = operands.get(operands.size() - 1);
        return branches.isEmpty()
                ? otherwise
                : call("$switch", new BsonDocument("branches", branches).append("default", otherwise));
    }
}
