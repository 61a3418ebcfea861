package dev.mullion.connectors.mongo.pipeline;

import dev.mullion.dialects.capability.Refusal;
import dev.mullion.dialects.mongodb.MongoDb;
import dev.mullion.plan.Each;
import java.math.BigDecimal;
import java.util.List;
import org.bson.BsonArray;
import org.bson.BsonDecimal128;
import org.bson.BsonDocument;
import org.bson.BsonDouble;
import org.bson.BsonInt64;
import org.bson.BsonNull;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.bson.types.Decimal128;

/** The pieces of an aggregation expression. */
final class PipelineSyntax {
    static final BsonValue NULL = BsonNull.VALUE;
    static final BsonValue NAN = new BsonDouble(Double.NaN);

    /** The variables of {@link #let}. */
    static final BsonValue A = text("$$a");

    static final BsonValue B = text("$$b");

    private PipelineSyntax() {}

    /** A string of ours. One that starts with {@code $} names a field or a variable. */
    static BsonString text(String text) {
        return new BsonString(text);
    }

    /** Anyone's text, which stays text. */
    static BsonValue literal(String text) {
        return new BsonDocument("$literal", text(text));
    }

    static BsonValue number(long number) {
        return new BsonInt64(number);
    }

    static BsonValue decimal(BigDecimal number) {
        BigDecimal digits = number.precision() > MongoDb.DECIMAL_DIGITS ? number.stripTrailingZeros() : number;
        if (digits.precision() > MongoDb.DECIMAL_DIGITS) {
            throw new Refusal("MongoDB's decimals have at most " + MongoDb.DECIMAL_DIGITS + " digits");
        }
        return new BsonDecimal128(new Decimal128(digits));
    }

    static BsonValue powerOfTen(int exponent) {
        return decimal(BigDecimal.ONE.scaleByPowerOfTen(exponent));
    }

    static BsonDocument call(String operator, BsonValue... operands) {
        return operands.length == 1 ? new BsonDocument(operator, operands[0]) : call(operator, List.of(operands));
    }

    static BsonDocument call(String operator, List<? extends BsonValue> operands) {
        return new BsonDocument(operator, new BsonArray(operands));
    }

    static BsonValue choose(BsonValue condition, BsonValue then, BsonValue otherwise) {
        return call("$cond", condition, then, otherwise);
    }

    /** The body with {@link #A}, and {@link #B}, standing for the values, so that each is written and computed once. */
    static BsonValue let(BsonValue body, BsonValue... values) {
        BsonDocument variables = new BsonDocument("a", values[0]);
        if (values.length > 1) {
            variables.append("b", values[1]);
        }
        return call("$let", new BsonDocument("vars", variables).append("in", body));
    }

    /** Of a value that is never missing. */
    static BsonValue isNull(BsonValue value) {
        return call("$eq", value, NULL);
    }

    /** The body over {@link #A}, or NULL for a NULL value. */
    static BsonValue unlessNull(BsonValue body, BsonValue value) {
        return let(choose(isNull(A), NULL, body), value);
    }

    static BsonValue hasType(BsonValue value, String... types) {
        return types.length == 1
                ? call("$eq", call("$type", value), text(types[0]))
                : call("$in", call("$type", value), new BsonArray(Each.map(List.of(types), PipelineSyntax::text)));
    }

    static BsonValue between(BsonValue value, BsonValue least, BsonValue most) {
        return call("$and", call("$gte", value, least), call("$lte", value, most));
    }

    /** The value as another BSON type, or the fallback if it cannot be one. */
    static BsonValue convert(BsonValue value, String type, BsonValue fallback) {
        return call(
                "$convert",
                new BsonDocument("input", value).append("to", text(type)).append("onError", fallback));
    }

    /** Whether a name can be a step of a dotted path. */
    static boolean isPlain(String name) {
        return !name.isEmpty() && !name.startsWith("$") && name.indexOf('.') < 0 && name.indexOf(0) < 0;
    }

    /** A field of the document that a variable holds, whatever its name. */
    static BsonValue member(String variable, String name) {
        if (isPlain(name)) {
            return text(variable.equals("$$ROOT") ? "$" + name : variable + "." + name);
        }
        return call("$getField", new BsonDocument("field", literal(name)).append("input", text(variable)));
    }

    /** A decimal rounded half away from zero; {@code $round} goes to the even digit. Every step is exact. */
    static BsonValue rounded(BsonValue decimal, int scale) {
        BsonValue floor = call("$floor", B);
        BsonValue up = call("$gte", call("$subtract", B, floor), decimal(new BigDecimal("0.5")));
        BsonValue units = call("$add", floor, choose(up, number(1), number(0)));
        BsonValue signed =
                call("$multiply", units, powerOfTen(-scale), choose(call("$lt", A, number(0)), number(-1), number(1)));
        // A decimal has 34 digits, so a large one has none past the scale, and $floor would turn it into NaN.
        BsonValue size = call("$abs", A);
        BsonValue fits = call(
                "$or",
                call("$gte", size, powerOfTen(MongoDb.DECIMAL_DIGITS - 1 - scale)),
                call("$eq", call("$trunc", A, number(scale)), A));
        return let(choose(fits, A, let(signed, A, call("$multiply", size, powerOfTen(scale)))), decimal);
    }
}
