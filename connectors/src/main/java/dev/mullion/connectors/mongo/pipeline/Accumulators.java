package dev.mullion.connectors.mongo.pipeline;

import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.A;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.B;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.NULL;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.call;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.choose;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.let;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.number;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.powerOfTen;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.rounded;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.text;

import dev.mullion.dialects.capability.Clause;
import dev.mullion.dialects.capability.Fault;
import dev.mullion.dialects.capability.Feature;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.dialects.mongodb.MongoDb;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Digits;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.GroupCall;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.calcite.rel.type.RelDataType;
import org.bson.BsonDocument;
import org.bson.BsonValue;

/** Collects the fields of one {@code $group}, and gives each aggregate as an expression over them. */
final class Accumulators {
    private final TermWriter input;
    private final Map<BsonDocument, String> names = new LinkedHashMap<>();

    Accumulators(TermWriter input) {
        this.input = input;
    }

    BsonDocument stage(BsonValue key) {
        BsonDocument group = new BsonDocument("_id", key);
        names.forEach((accumulator, name) -> group.append(name, accumulator));
        return call("$group", group);
    }

    /** Holds for a document with no fields too, which stands for the one group of an empty input. */
    PipelineTerm add(GroupCall aggregate) {
        Aggregation function = aggregate.function();
        Feature feature = new Feature.OfGroup(function, function.subject(Expressions.types(aggregate.arguments())));
        input.profile().require(feature);
        if (aggregate.distinct()) {
            throw input.refusal(Clause.DISTINCT_AGGREGATE);
        }
        if (aggregate.arguments().size() > 1) {
            throw new Refusal("the average needs more digits than its type foresaw");
        }
        if (function == Aggregation.COUNT_ROWS) {
            return PipelineTerm.computed(aggregate.type(), field("$sum", number(1), number(0)));
        }
        PipelineTerm argument = input.term(aggregate.arguments().get(0));
        Map<Aggregation, Supplier<BsonValue>> forms = Map.of(
                Aggregation.COUNT, () -> count(argument),
                Aggregation.MIN,
                        () -> TermWriter.ofOrderKey(field("$min", input.orderKey(argument), NULL), argument.kind()),
                Aggregation.MAX,
                        () -> TermWriter.ofOrderKey(field("$max", input.orderKey(argument), NULL), argument.kind()),
                Aggregation.SUM, () -> unlessEmpty(argument, sum(argument)),
                Aggregation.AVG, () -> average(argument, aggregate.type()));
        Supplier<BsonValue> form = forms.get(function);
        if (form == null) {
            throw input.refusal(feature);
        }
        return PipelineTerm.computed(aggregate.type(), form.get());
    }

    private BsonValue count(PipelineTerm argument) {
        return field("$sum", choose(TermWriter.isAbsent(argument), number(0), number(1)), number(0));
    }

    /** How many values a sum has. Where the sum fails on a misfit, this need not check them again. */
    private BsonValue summed(PipelineTerm argument) {
        if (argument.reading().misfitAsNull()) {
            return count(argument);
        }
        return field("$sum", choose(call("$isNumber", argument.bson()), number(1), number(0)), number(0));
    }

    private BsonValue unlessEmpty(PipelineTerm argument, BsonValue result) {
        return choose(call("$eq", summed(argument), number(0)), NULL, result);
    }

    /** It takes four billion values of 32 bits to overflow 64. */
    private BsonValue sum(PipelineTerm argument) {
        if (argument.kind() == Kind.DECIMAL && argument.type().getPrecision() > MongoDb.SUMMED_DIGITS) {
            throw new Refusal("a sum of " + Types.name(argument.type()) + " may need more than MongoDB's "
                    + MongoDb.DECIMAL_DIGITS + " digits");
        }
        BsonValue value = argument.kind() == Kind.BIGINT ? call("$toDecimal", argument.value()) : argument.value();
        return field("$sum", value, NULL);
    }

    /** Only the remainder is divided inexactly, so that all of a decimal's digits go to the fraction being rounded. */
    private BsonValue average(PipelineTerm argument, RelDataType type) {
        if (argument.kind() == Kind.DOUBLE) {
            return field("$avg", argument.value(), NULL);
        }

        BsonValue remainder = call("$mod", A, B);
        BsonValue whole = call("$divide", call("$subtract", A, remainder), B);
        BsonValue average = call("$add", whole, rounded(call("$divide", remainder, B), type.getScale()));
        BsonValue size = call("$abs", B);
        BsonValue fits = call(
                "$and",
                call("$gte", size, PipelineSyntax.decimal(Digits.least(type))),
                call("$lt", size, powerOfTen(MongoDb.DECIMAL_DIGITS - 1 - type.getScale())));
        BsonValue guarded = let(
                choose(
                        call("$or", fits, call("$eq", A, number(0))),
                        B,
                        RaisedErrors.error(Fault.OVERFLOW, "the average ", B, " does not fit its scale")),
                A,
                average);
        return unlessEmpty(argument, let(guarded, call("$toDecimal", sum(argument)), summed(argument)));
    }

    private BsonValue field(String operator, BsonValue value, BsonValue whenEmpty) {
        String name = names.computeIfAbsent(call(operator, value), _accumulator -> "a" + names.size());
        return call("$ifNull", text("$" + name), whenEmpty);
    }
}
