package dev.mullion.connectors.mongo.pipeline;

import dev.mullion.dialects.capability.Refusal;
import dev.mullion.plan.type.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import org.bson.BsonBoolean;
import org.bson.BsonDateTime;
import org.bson.BsonDocument;
import org.bson.BsonDouble;
import org.bson.BsonInt64;
import org.bson.BsonNull;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/** Constants as BSON. Dates, timestamps and instants are all dates there, in UTC. */
final class BsonLiterals {

    private BsonLiterals() {}

    /** As an expression. */
    static BsonValue expression(@Nullable Object value) {
        return new BsonDocument("$literal", of(value));
    }

    static BsonValue of(@Nullable Object value) {
        if (value == null) {
            return BsonNull.VALUE;
        }
        if (value instanceof Boolean truth) {
            return BsonBoolean.valueOf(truth);
        }
        if (value instanceof Integer || value instanceof Long) {
            return new BsonInt64(((Number) value).longValue());
        }
        if (value instanceof BigDecimal decimal) {
            return PipelineSyntax.decimal(decimal);
        }
        if (value instanceof Double number) {
            return new BsonDouble(number);
        }
        if (value instanceof String text) {
            return new BsonString(text);
        }
        if (isFiner(value)) {
            throw new Refusal("MongoDB's dates stop at milliseconds");
        }
        return floor(value);
    }

    /** Whether it is a time between two of MongoDB's. */
    static boolean isFiner(Object value) {
        return (value instanceof LocalDateTime || value instanceof Instant)
                && !instant(value).truncatedTo(ChronoUnit.MILLIS).equals(instant(value));
    }

    /** The last date at or before a time. */
    static BsonDateTime floor(Object value) {
        return new BsonDateTime(instant(value).toEpochMilli());
    }

    private static Instant instant(Object value) {
        if (Values.isInfinite(value)) {
            throw new Refusal("MongoDB has no infinite dates");
        }
        if (value instanceof LocalDate date) {
            return date.atStartOfDay().toInstant(ZoneOffset.UTC);
        }
        if (value instanceof LocalDateTime timestamp) {
            return timestamp.toInstant(ZoneOffset.UTC);
        }
        if (value instanceof Instant instant) {
            return instant;
        }
        throw new Refusal("MongoDB is not sent a time of day, a REAL or binary data");
    }
}
