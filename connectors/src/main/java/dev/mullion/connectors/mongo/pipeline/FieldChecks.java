package dev.mullion.connectors.mongo.pipeline;

import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.A;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.B;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.NULL;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.between;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.call;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.choose;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.convert;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.hasType;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.let;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.powerOfTen;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.rounded;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.text;

import dev.mullion.dialects.capability.Fault;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import org.apache.calcite.rel.type.RelDataType;
import org.bson.BsonBoolean;
import org.bson.BsonDateTime;
import org.bson.BsonDouble;
import org.bson.BsonValue;

/** {@link FieldReading}, inside a pipeline. Whatever a document holds, the result is null or of the column's type. */
final class FieldChecks {
    private FieldChecks() {}

    static BsonValue checked(BsonValue stored, FieldReading reading) {
        if (reading.mode() == FieldReading.Mode.WITH_OTHERS || reading.mode() == FieldReading.Mode.THROUGH_TEXT) {
            throw new Refusal("the values of " + reading.field() + " are converted in the engine, as they are read");
        }
        String wanted = Types.name(reading.type());
        BsonValue failure = unlessAbsent(RaisedErrors.error(
                Fault.MISFIT,
                reading.path(),
                reading.noun() + " " + reading.field() + " of " + reading.table() + " holds ",
                A,
                ", which is not " + wanted));
        BsonValue isFinite = call(
                "$and",
                call("$gt", A, new BsonDouble(Double.NEGATIVE_INFINITY)),
                call("$lt", A, new BsonDouble(Double.POSITIVE_INFINITY)));
        BsonValue misfit =
                !reading.misfitAsNull() ? failure : reading.widensForNumbers() ? choose(isFinite, failure, NULL) : NULL;
        if (Kind.of(reading.type()).isRich()) {
            throw unreadable(reading);
        }
        BsonValue body = switch (Carrier.of(reading.type())) {
            case BOOLEAN -> choose(hasType(A, "bool"), A, misfit);
            case TEXT -> choose(hasType(A, textTypes(reading)), call("$toString", A), misfit);
            case INTEGER, BIGINT -> number(whole(Kind.of(reading.type())), misfit);
            case DECIMAL -> number(fixed(reading.type(), reading.guessed()), misfit);
            case DOUBLE -> number(reading.guessed() ? unrounded(floating()) : floating(), misfit);
            case DATE, TIMESTAMP, INSTANT -> choose(isMoment(Kind.of(reading.type())), A, misfit);
            case REAL, BINARY, TIME -> throw unreadable(reading);
        };
        return let(body, stored);
    }

    /** A member of a stored value, which must be an object if it is anything. */
    static BsonValue member(BsonValue stored, String name, FieldReading reading) {
        BsonValue misfit = RaisedErrors.error(
                Fault.MISFIT,
                "field " + reading.field() + " of " + reading.table() + " lies in ",
                A,
                ", which is not an object");
        return let(choose(hasType(A, "object"), PipelineSyntax.member("$$a", name), unlessAbsent(misfit)), stored);
    }

    private static String[] textTypes(FieldReading reading) {
        return reading.mode() == FieldReading.Mode.DECLARED
                ? new String[] {"string", "objectId", "int", "long", "bool"}
                : new String[] {"string", "objectId"};
    }

    private static BsonValue unlessAbsent(BsonValue misfit) {
        return choose(hasType(A, "missing", "null", "undefined"), NULL, misfit);
    }

    /** The conversion gives null for a number that does not fit. */
    private static BsonValue number(BsonValue conversion, BsonValue misfit) {
        BsonValue converted = choose(call("$isNumber", A), conversion, NULL);
        return misfit.isNull() ? converted : call("$ifNull", converted, misfit);
    }

    private static BsonValue whole(Kind kind) {
        BsonValue converted = convert(A, kind == Kind.INTEGER ? "int" : "long", NULL);
        return choose(call("$eq", converted, A), call("$toLong", A), NULL);
    }

    /** NaN is below every number there, so it fails both bounds' tests as the infinities do. */
    private static BsonValue fixed(RelDataType type, boolean guessed) {
        BsonValue bound = powerOfTen(Types.wholeDigits(type));
        BsonValue size = call("$abs", B);
        BsonValue fits = call(
                "$and",
                call("$gte", size, PipelineSyntax.number(0)),
                call("$lt", size, bound),
                call(
                        "$or",
                        call("$ne", call("$type", A), text("double")),
                        call("$lt", call("$abs", call("$toDecimal", A)), powerOfTen(15))));
        BsonValue whole = call("$and", fits, call("$not", hasType(A, "double")), call("$eq", A, B));
        return let(choose(guessed ? whole : fits, B, NULL), A, rounded(call("$toDecimal", A), type.getScale()));
    }

    private static BsonValue unrounded(BsonValue converted) {
        BsonValue small = call(
                "$and",
                hasType(A, "int", "long"),
                call("$lt", call("$abs", call("$toDecimal", A)), PipelineSyntax.number(FieldReading.WHOLE_DOUBLES)));
        return choose(
                hasType(A, "double"),
                A,
                let(choose(call("$or", small, call("$eq", call("$toDecimal", B), A)), B, NULL), A, converted));
    }

    /** A conversion fails both for a decimal too large for a double and for one too small. */
    private static BsonValue floating() {
        BsonValue tiny = call("$lt", call("$abs", call("$toDecimal", A)), PipelineSyntax.number(1));
        return convert(A, "double", choose(tiny, new BsonDouble(0), NULL));
    }

    /** Every other BSON type sorts outside a range of dates. */
    private static BsonValue isMoment(Kind kind) {
        BsonValue inRange =
                between(A, new BsonDateTime(FieldReading.FIRST_MILLI), new BsonDateTime(FieldReading.LAST_MILLI));
        BsonValue midnight = call(
                "$eq",
                call("$mod", call("$toLong", A), PipelineSyntax.number(FieldReading.DAY_MILLIS)),
                PipelineSyntax.number(0));
        return kind == Kind.DATE ? choose(inRange, midnight, BsonBoolean.FALSE) : inRange;
    }

    private static Refusal unreadable(FieldReading reading) {
        return new Refusal("MongoDB cannot compute on " + reading.field() + " as " + Types.shortName(reading.type()));
    }
}
