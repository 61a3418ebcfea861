package dev.mullion.server.postgres.wire;

import com.google.common.base.Preconditions;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.language.function.ParameterValue;
import dev.mullion.engine.value.Decimals;
import dev.mullion.engine.value.Json;
import dev.mullion.engine.value.JsonText;
import dev.mullion.engine.value.NestedElements;
import dev.mullion.engine.value.PostgreSqlType;
import dev.mullion.engine.value.TextValues;
import dev.mullion.engine.value.routine.PostgreSqlText;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.CatalogType;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;

/**
 * Turns what a client binds into the values that a session takes.
 *
 * @param zone that of an instant that is written with no offset
 */
public record ParameterReader(ZoneId zone) {
    private static final int MOST_DIMENSIONS = 6;
    private static final Pattern FAR_YEAR = Pattern.compile("(\\d{4,6})(-.{5,40}?)( BC)?");

    /** The calendar repeats after so many years, which have so many days. */
    private static final int CYCLE_YEARS = 400;

    private static final int CYCLE_DAYS = 146_097;

    /** The type that a parameter declared with this OID has in a plan; empty if its place is to decide, as for a literal. */
    public static Optional<RelDataType> typeOf(int oid) {
        return PostgreSqlType.withOid(oid)
                .filter(type -> !CatalogType.isReference(type.ours()))
                .map(type -> oid == type.oid() ? type.ours() : Types.array(type.ours()));
    }

    /**
     * The value of a parameter.
     *
     * @param number its own, from 1
     */
    public Object read(int number, int oid, boolean binary, ByteBuffer bytes) {
        Optional<PostgreSqlType> known = PostgreSqlType.withOid(oid);
        try {
            if (!binary) {
                String text = Message.utf8(bytes);
                return typeOf(oid).isEmpty() ? text : fromText(known.orElseThrow(), oid, text);
            }
            PostgreSqlType type = known.orElseThrow(() -> ErrorCode.UNSUPPORTED.error(
                    "the type with the OID " + Integer.toUnsignedString(oid) + " can be sent only as text"));
            Object value = oid == type.oid() ? marked(BinaryCells.read(type, bytes), type) : binaryArray(type, bytes);
            Preconditions.checkArgument(!bytes.hasRemaining());
            return value;
        } catch (MullionException failure) {
            throw failure.code().error("parameter $" + number + ": " + failure.detail());
        } catch (BufferUnderflowException | IllegalArgumentException | IndexOutOfBoundsException malformed) {
            throw WireError.of(
                    "22P03", "parameter $" + number + " is no value of the type " + PostgreSqlType.format(oid, -1));
        }
    }

    private Object fromText(PostgreSqlType type, int oid, String text) {
        if (oid == type.oid()) {
            return marked(scalar(type, text), type);
        }
        RelDataType shape = Types.TEXT;
        for (int depth = 0; depth < MOST_DIMENSIONS && (depth == 0 || text.startsWith("{", depth)); depth++) {
            shape = Types.array(shape);
        }
        Json texts = JsonText.parse((String) TextValues.parse(text, shape, zone));
        return array(type, mapLeaves(texts, leaf -> NestedElements.write(scalar(type, leaf.text()), type.ours())));
    }

    private Object scalar(PostgreSqlType type, String text) {
        if (type == PostgreSqlType.NUMERIC) {
            return Decimals.given(TextValues.exact(text, type.ours()), "it");
        }
        if (type == PostgreSqlType.BYTEA) {
            return PostgreSqlText.bytes(text);
        }
        Matcher far = FAR_YEAR.matcher(text);
        if (type.category() == 'D' && far.matches() && (far.group(1).length() > 4 || far.group(3) != null)) {
            return inYear(
                    far.group(3) == null ? Integer.parseInt(far.group(1)) : 1 - Integer.parseInt(far.group(1)),
                    far.group(2),
                    type);
        }
        Object value = TextValues.parse(text, type.ours(), zone);
        if (Kind.of(type.ours()).isInteger() && Decimals.decimals(TextValues.exact(text, type.ours())) > 0) {
            throw TextValues.unreadable(text, type.ours());
        }
        return value;
    }

    /** A literal has the years 1 to 9999, but a client may send back any that it has read. */
    private Object inYear(int year, String rest, PostgreSqlType type) {
        int near = 2000 + Math.floorMod(year, CYCLE_YEARS);
        return ((Temporal) TextValues.parse(near + rest, type.ours(), zone))
                .plus((long) (year - near) / CYCLE_YEARS * CYCLE_DAYS, ChronoUnit.DAYS);
    }

    private static Object marked(Object value, PostgreSqlType type) {
        if (Types.isJson(type.ours())) {
            JsonText.parse((String) value);
        }
        return Kind.of(type.ours()).isRich() ? new ParameterValue.Rich(type.ours(), (String) value) : value;
    }

    private static Object binaryArray(PostgreSqlType type, ByteBuffer in) {
        int dimensions = in.getInt();
        in.getInt();
        Preconditions.checkArgument(in.getInt() == type.oid() && dimensions >= 0 && dimensions <= MOST_DIMENSIONS);
        List<Integer> sizes = new ArrayList<>();
        while (sizes.size() < dimensions) {
            sizes.add(in.getInt());
            in.getInt();
        }
        return array(
                type,
                sizes.isEmpty() || sizes.stream().anyMatch(size -> size <= 0)
                        ? new Json.Items(List.of())
                        : binaryPart(type, sizes, in));
    }

    private static Json binaryPart(PostgreSqlType type, List<Integer> sizes, ByteBuffer in) {
        if (!sizes.isEmpty()) {
            Preconditions.checkArgument(sizes.get(0) <= in.remaining());
            return new Json.Items(Each.index(
                    sizes.get(0), _index -> binaryPart(type, sizes.subList(1, sizes.size()), in)));
        }
        int length = in.getInt();
        if (length == -1) {
            return Json.Leaf.NULL;
        }
        ByteBuffer element = in.slice(in.position(), length);
        in.position(in.position() + length);
        Object value = BinaryCells.read(type, element);
        Preconditions.checkArgument(!element.hasRemaining());
        return NestedElements.write(value, type.ours());
    }

    /** Decimals get the scale that loses nothing of any. */
    private static Object array(PostgreSqlType type, Json elements) {
        if (type != PostgreSqlType.NUMERIC) {
            return new ParameterValue.Rich(Types.array(type.ours()), elements.compact());
        }
        int scale = NestedElements.leaves(elements, type.ours())
                .flatMap(leaf -> NestedElements.number(leaf).stream())
                .mapToInt(BigDecimal::scale)
                .max()
                .orElse(0);
        RelDataType decimal = Types.decimal(Types.MAX_PRECISION, Math.min(scale, Types.MAX_PRECISION));
        return new ParameterValue.Rich(
                Types.array(decimal),
                mapLeaves(
                                elements,
                                leaf -> NestedElements.write(NestedElements.read(leaf, decimal, "an element"), decimal))
                        .compact());
    }

    private static Json mapLeaves(Json part, UnaryOperator<Json> change) {
        if (part instanceof Json.Items) {
            return new Json.Items(Each.map(part.items(), item -> mapLeaves(item, change)));
        }
        return part.isNull() ? part : change.apply(part);
    }
}
