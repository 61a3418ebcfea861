package dev.mullion.connectors.mongo.pipeline;

import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.A;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.between;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.choose;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.hasType;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.let;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.literal;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.number;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.text;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.unlessNull;

import dev.mullion.dialects.capability.Fault;
import dev.mullion.dialects.capability.Feature;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.dialects.mongodb.MongoDb;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.bson.BsonDocument;
import org.bson.BsonValue;

/** Writes one call of a scalar function, or one cast. */
record ScalarWriter(TermWriter terms, RexNode node) {
    private static final int MICROS_PER_MILLI = 1000;
    private static final Map<Scalar, String> ARITHMETIC =
            Map.of(Scalar.PLUS, "$add", Scalar.MINUS, "$subtract", Scalar.TIMES, "$multiply");
    private static final Map<Scalar, String> TIME_FIELDS = Map.of(
            Scalar.YEAR, "$year",
            Scalar.MONTH, "$month",
            Scalar.DAY, "$dayOfMonth",
            Scalar.DAY_OF_YEAR, "$dayOfYear",
            Scalar.ISO_DAY_OF_WEEK, "$isoDayOfWeek",
            Scalar.HOUR, "$hour",
            Scalar.MINUTE, "$minute");

    PipelineTerm call(Scalar function) {
        Feature feature = new Feature.OfScalar(
                function, function.subject(node.getType(), Each.map(operands(), RexNode::getType)));
        terms.profile().require(feature);
        if (function == Scalar.JSON_FIELD) {
            return field();
        }
        if (function == Scalar.TO_LOCAL || function == Scalar.TO_INSTANT) {
            if (!constant(1).equals("UTC")) {
                throw new Refusal("MongoDB's rules for time zones may not be ours");
            }
            PipelineTerm moment = terms.term(operands().get(0));
            return moment.widened(node.getType(), moment.value());
        }
        Map<Scalar, Supplier<BsonValue>> forms = new EnumMap<>(Scalar.class);
        ARITHMETIC.forEach((each, operator) -> forms.put(each, () -> arithmetic(each, operator)));
        TIME_FIELDS.forEach((each, operator) ->
                forms.put(each, () -> PipelineSyntax.call("$toLong", PipelineSyntax.call(operator, first()))));
        forms.put(Scalar.CONCAT, () -> PipelineSyntax.call("$concat", terms.values(operands())));
        forms.put(
                Scalar.LENGTH,
                () -> unlessNull(
                        PipelineSyntax.call(
                                "$toLong",
                                PipelineSyntax.call("$strLenCP", PipelineSyntax.call("$ifNull", A, text("")))),
                        first()));
        forms.put(Scalar.LIKE, this::like);
        forms.put(Scalar.DATE_TRUNC, () -> truncated((String) constant(1)));
        forms.put(Scalar.BUCKET, this::bucket);
        Supplier<BsonValue> form = forms.get(function);
        if (form == null) {
            throw terms.refusal(feature);
        }
        return PipelineTerm.computed(node.getType(), form.get());
    }

    PipelineTerm cast(boolean orNull) {
        PipelineTerm operand = terms.term(operands().get(0));
        RelDataType type = node.getType();
        Kind to = Kind.of(type);
        if (operand.kind() == to && to != Kind.DECIMAL && !to.isRich()) {
            return operand.widened(type, operand.value());
        }
        if (to.isRich() || operand.kind().isRich()) {
            throw new Refusal("MongoDB is not sent a cast from " + Types.shortName(operand.type()) + " to "
                    + Types.shortName(type));
        }
        terms.profile().require(new Feature.OfCast(operand.kind(), to, orNull));
        if (to == Kind.DATE) {
            return PipelineTerm.computed(type, truncated("day"));
        }
        if (to == Kind.DECIMAL
                && (Types.scale(type) < Types.scale(operand.type())
                        || Types.wholeDigits(type) < Types.wholeDigits(operand.type()))) {
            throw new Refusal("MongoDB is not sent a cast to a decimal of fewer digits");
        }
        String conversion =
                Map.of(Kind.DECIMAL, "$toDecimal", Kind.DOUBLE, "$toDouble").get(to);
        return operand.widened(
                type, conversion == null ? operand.value() : PipelineSyntax.call(conversion, operand.value()));
    }

    private PipelineTerm field() {
        PipelineTerm parent = terms.term(operands().get(0));
        PipelineTerm.Stored stored = parent.stored()
                .filter(_stored -> operands().size() > 2)
                .orElseThrow(() -> new Refusal("MongoDB follows paths only into its own documents"));
        if (stored.table().misfitAsNull()) {
            // The engine reads a nested value from JSON, in which a date and a string look the same.
            throw new Refusal("under on_misfit: as_null, nested values are read in the engine");
        }
        String name = (String) constant(2);
        List<String> path = Each.concat(stored.path(), List.of(name));
        if (!stored.table().readsAlike(path, node.getType())) {
            throw new Refusal(
                    "the values of " + String.join(".", path) + " are converted in the engine, as they are read");
        }
        BsonValue member =
                FieldChecks.member(parent.bson(), name, stored.table().reading(path, node.getType()));
        return PipelineTerm.field(
                stored.table(), path, node.getType(), member, parent.place().isPresent());
    }

    /** Integers are all 64 bits in a pipeline, and a result past those turns into a double. */
    private BsonValue arithmetic(Scalar function, String operator) {
        BsonValue result = PipelineSyntax.call(operator, terms.values(operands()));
        RelDataType type = node.getType();
        if (Kind.of(type) == Kind.DECIMAL) {
            requireExact(
                    function, operands().get(0).getType(), operands().get(1).getType());
            return result;
        }
        BsonValue fits = Kind.of(type) == Kind.INTEGER
                ? between(A, number(Integer.MIN_VALUE), number(Integer.MAX_VALUE))
                : hasType(A, "int", "long");
        return unlessNull(
                choose(fits, A, RaisedErrors.error(Fault.OVERFLOW, "", A, " does not fit " + Types.name(type))),
                result);
    }

    private void requireExact(Scalar function, RelDataType left, RelDataType right) {
        boolean product = function == Scalar.TIMES;
        int scale = product ? left.getScale() + right.getScale() : Math.max(left.getScale(), right.getScale());
        int whole = product
                ? Types.wholeDigits(left) + Types.wholeDigits(right)
                : Math.max(Types.wholeDigits(left), Types.wholeDigits(right)) + 1;
        if (scale > node.getType().getScale()
                || whole > Types.wholeDigits(node.getType())
                || whole + scale > MongoDb.DECIMAL_DIGITS) {
            throw new Refusal(
                    "the result may need rounding, or more than MongoDB's " + MongoDb.DECIMAL_DIGITS + " digits");
        }
    }

    private BsonValue like() {
        BsonDocument match = new BsonDocument("input", A)
                .append("regex", literal(LikePattern.of(node).regex()));
        return unlessNull(PipelineSyntax.call("$regexMatch", match), first());
    }

    private BsonValue truncated(String unit) {
        BsonDocument arguments = new BsonDocument("date", first()).append("unit", literal(unit));
        return PipelineSyntax.call(
                "$dateTrunc", unit.equals("week") ? arguments.append("startOfWeek", text("monday")) : arguments);
    }

    private BsonValue bucket() {
        long micros = (Long) constant(1);
        if (micros % MICROS_PER_MILLI != 0) {
            throw new Refusal("MongoDB's dates stop at milliseconds");
        }
        BsonValue width = number(micros / MICROS_PER_MILLI);
        BsonValue signed =
                PipelineSyntax.call("$mod", PipelineSyntax.call("$subtract", A, BsonLiterals.of(constant(2))), width);
        return let(
                PipelineSyntax.call(
                        "$subtract", A, PipelineSyntax.call("$mod", PipelineSyntax.call("$add", signed, width), width)),
                first());
    }

    private List<RexNode> operands() {
        return Expressions.operands(node);
    }

    private BsonValue first() {
        return terms.value(operands().get(0));
    }

    private Object constant(int index) {
        return Objects.requireNonNull(Constant.value(operands().get(index)));
    }
}
