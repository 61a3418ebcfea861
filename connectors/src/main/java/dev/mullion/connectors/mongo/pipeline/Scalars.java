package dev.mullion.connectors.mongo.pipeline;

import static dev.mullion.connectors.mongo.pipeline.Syntax.A;
import static dev.mullion.connectors.mongo.pipeline.Syntax.between;
import static dev.mullion.connectors.mongo.pipeline.Syntax.choose;
import static dev.mullion.connectors.mongo.pipeline.Syntax.hasType;
import static dev.mullion.connectors.mongo.pipeline.Syntax.let;
import static dev.mullion.connectors.mongo.pipeline.Syntax.literal;
import static dev.mullion.connectors.mongo.pipeline.Syntax.number;
import static dev.mullion.connectors.mongo.pipeline.Syntax.text;
import static dev.mullion.connectors.mongo.pipeline.Syntax.unlessNull;

import dev.mullion.dialects.capability.Fault;
import dev.mullion.dialects.capability.Feature;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.dialects.plan.Constant;
import dev.mullion.dialects.plan.Expressions;
import dev.mullion.dialects.plan.Scalar;
import dev.mullion.dialects.type.Kind;
import dev.mullion.dialects.type.Types;
import dev.mullion.dialects.vendor.MongoDb;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.bson.BsonDocument;
import org.bson.BsonValue;

/** Writes one call of a scalar function, or one cast. */
record Scalars(Terms terms, RexNode node) {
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

    Term call(Scalar function) {
        Feature feature = new Feature.OfScalar(
                function,
                function.subject(
                        node.getType(),
                        operands().stream().map(RexNode::getType).toList()));
        terms.profile().require(feature);
        if (function == Scalar.JSON_FIELD) {
            return field();
        }
        if (function == Scalar.TO_LOCAL || function == Scalar.TO_INSTANT) {
            if (!constant(1).equals("UTC")) {
                throw new Refusal("MongoDB's rules for time zones may not be ours");
            }
            Term moment = terms.term(operands().get(0));
            return moment.widened(node.getType(), moment.value());
        }
        Map<Scalar, Supplier<BsonValue>> forms = new EnumMap<>(Scalar.class);
        ARITHMETIC.forEach((each, operator) -> forms.put(each, () -> arithmetic(each, operator)));
        TIME_FIELDS.forEach((each, operator) ->
                forms.put(each, () -> Syntax.call("$toLong", Syntax.call(operator, first()))));
        forms.put(Scalar.CONCAT, () -> Syntax.call("$concat", terms.values(operands())));
        forms.put(
                Scalar.LENGTH,
                () -> unlessNull(
                        Syntax.call("$toLong", Syntax.call("$strLenCP", Syntax.call("$ifNull", A, text("")))),
                        first()));
        forms.put(Scalar.LIKE, this::like);
        forms.put(Scalar.DATE_TRUNC, () -> truncated((String) constant(1)));
        forms.put(Scalar.BUCKET, this::bucket);
        Supplier<BsonValue> form = forms.get(function);
        if (form == null) {
            throw terms.refusal(feature);
        }
        return Term.computed(node.getType(), form.get());
    }

    Term cast(boolean orNull) {
        Term operand = terms.term(operands().get(0));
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
            return Term.computed(type, truncated("day"));
        }
        if (to == Kind.DECIMAL
                && (Types.scale(type) < Types.scale(operand.type())
                        || Types.wholeDigits(type) < Types.wholeDigits(operand.type()))) {
            throw new Refusal("MongoDB is not sent a cast to a decimal of fewer digits");
        }
        String conversion =
                Map.of(Kind.DECIMAL, "$toDecimal", Kind.DOUBLE, "$toDouble").get(to);
        return operand.widened(type, conversion == null ? operand.value() : Syntax.call(conversion, operand.value()));
    }

    private Term field() {
        Term parent = terms.term(operands().get(0));
        Term.Stored stored = parent.stored()
                .filter(_stored -> operands().size() > 2)
                .orElseThrow(() -> new Refusal("MongoDB follows paths only into its own documents"));
        if (stored.table().misfitAsNull()) {
            // The engine reads a nested value from JSON, in which a date and a string look the same.
            throw new Refusal("under on_misfit: as_null, nested values are read in the engine");
        }
        String name = (String) constant(2);
        List<String> path =
                Stream.concat(stored.path().stream(), Stream.of(name)).toList();
        if (!stored.table().readsAlike(path, node.getType())) {
            throw new Refusal(
                    "the values of " + String.join(".", path) + " are converted in the engine, as they are read");
        }
        BsonValue member = Checks.member(parent.bson(), name, stored.table().reading(path, node.getType()));
        return Term.field(
                stored.table(), path, node.getType(), member, parent.place().isPresent());
    }

    /** Integers are all 64 bits in a pipeline, and a result past those turns into a double. */
    private BsonValue arithmetic(Scalar function, String operator) {
        BsonValue result = Syntax.call(operator, terms.values(operands()));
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
                choose(fits, A, Raised.error(Fault.OVERFLOW, "", A, " does not fit " + Types.name(type))), result);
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
        return unlessNull(Syntax.call("$regexMatch", match), first());
    }

    private BsonValue truncated(String unit) {
        BsonDocument arguments = new BsonDocument("date", first()).append("unit", literal(unit));
        return Syntax.call(
                "$dateTrunc", unit.equals("week") ? arguments.append("startOfWeek", text("monday")) : arguments);
    }

    private BsonValue bucket() {
        long micros = (Long) constant(1);
        if (micros % MICROS_PER_MILLI != 0) {
            throw new Refusal("MongoDB's dates stop at milliseconds");
        }
        BsonValue width = number(micros / MICROS_PER_MILLI);
        BsonValue signed = Syntax.call("$mod", Syntax.call("$subtract", A, Literals.of(constant(2))), width);
        return let(
                Syntax.call("$subtract", A, Syntax.call("$mod", Syntax.call("$add", signed, width), width)), first());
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
