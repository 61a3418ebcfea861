package dev.mullion.engine.language.function;

import dev.mullion.engine.error.MullionException;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.CatalogType;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;

/** A word of a signature: which operands it takes, and how it reads them. */
enum TypeWord {
    VALUE,
    SCALAR,
    TEXT,
    /** Text that is not the digits of a position. */
    WORDS,
    /** Text that is not a constant. */
    VARYING,
    BOOLEAN,
    INTEGER,
    BIGINT,
    /** An INTEGER or a BIGINT, as it is. */
    WHOLE,
    NUMBER,
    DECIMAL,
    DOUBLE,
    /** A REAL or a DOUBLE, and no exact number. */
    FLOATING,
    BYTES,
    DATE,
    /** A TIMESTAMP that is not converted from anything else. */
    LOCAL,
    /** A TIMESTAMP or an instant, as it is. */
    STAMP,
    MOMENT,
    TIMESTAMP,
    INSTANT,
    INTERVAL,
    /** Whatever holds JSON, and text. */
    JSON,
    /** JSON alone. */
    JSONB,
    ARRAY,
    TEXTS,
    /** An array of arrays. */
    NESTED,
    /** An array of rows of two fields. */
    PAIRS,
    MAP,
    ROW,
    OTHER,
    /** An array of the catalog that counts from 0. */
    VECTOR,
    /** The OID of an object whose name is its text. */
    REFERENCE,
    /** An array or a map that takes one type with the first operand. */
    ALIKE,
    /** A value that takes one type with the first operand's elements. It is read as an array of itself. */
    ELEMENT;

    static TypeWord named(String word) {
        return valueOf(word.toUpperCase(Locale.ROOT));
    }

    /** The operands as the words say; the last word stands for all further ones. */
    static List<Operand> read(List<TypeWord> words, Arguments arguments) {
        List<Operand> read = new ArrayList<>();
        List<Integer> alike = new ArrayList<>(List.of(0));
        for (int index = 0; index < arguments.size(); index++) {
            TypeWord word = words.get(Math.min(index, words.size() - 1));
            if (!word.takes(arguments, index)) {
                throw arguments.mismatch();
            }
            read.add(word.read(arguments, index));
            if (word == ALIKE || word == ELEMENT) {
                alike.add(index);
            }
        }
        if (alike.size() > 1) {
            List<RexNode> unified = new Comparisons(arguments.coercion())
                    .comparable(Each.map(alike, read::get), false, arguments.name());
            alike.forEach(index -> read.set(index, Operand.of(unified.get(alike.indexOf(index)))));
        }
        return read;
    }

    /** Whether the operand has a type that the word takes, or has none and can be read as one. */
    boolean fits(Arguments arguments, int index) {
        if (!arguments.isUntyped(index)) {
            return takes(arguments, index);
        }
        try {
            return takes(arguments, index)
                    && Coercion.typeOf(read(arguments, index)).map(this::takes).orElse(true);
        } catch (MullionException unreadable) {
            return false;
        }
    }

    private boolean takes(Arguments arguments, int index) {
        if (this == VARYING) {
            return arguments.is(index, this::takes) && !Constant.is(arguments.value(index));
        }
        return arguments.isUntyped(index)
                ? this != WORDS
                        || Operand.literalText(arguments.get(index))
                                .filter(text -> !text.matches("[+-]?\\d+"))
                                .isPresent()
                : arguments.is(index, this::takes);
    }

    private boolean takes(RelDataType type) {
        Kind kind = Kind.of(type);
        return switch (this) {
            case VALUE, ELEMENT -> true;
            case SCALAR -> !kind.holdsJson();
            case TEXT, WORDS, VARYING -> kind.carrier() == Carrier.TEXT;
            case BOOLEAN -> kind == Kind.BOOLEAN || type.equals(Types.FLAG);
            case INTEGER, BIGINT -> Types.isNumber(type) && kind.isExactNumber() && Types.scale(type) == 0;
            case WHOLE -> Types.isNumber(type) && kind.isInteger();
            case NUMBER, DOUBLE -> Types.isNumber(type);
            case DECIMAL -> Types.isNumber(type) && kind == Kind.DECIMAL;
            case FLOATING -> kind.isFloating();
            case BYTES -> kind == Kind.BINARY;
            case LOCAL -> kind == Kind.TIMESTAMP;
            case STAMP -> kind == Kind.TIMESTAMP || kind == Kind.INSTANT;
            case MOMENT, TIMESTAMP, INSTANT -> Casts.isMoment(type);
            case INTERVAL -> Types.isInterval(type);
            case JSON -> kind.holdsJson() || kind == Kind.TEXT;
            case JSONB -> kind == Kind.JSON;
            case DATE, ARRAY, MAP, ROW, OTHER -> kind.name().equals(name());
            case TEXTS -> kind == Kind.ARRAY;
            case NESTED -> kind == Kind.ARRAY && Kind.of(Types.element(type)) == Kind.ARRAY;
            case PAIRS ->
                kind == Kind.ARRAY
                        && Kind.of(Types.element(type)) == Kind.ROW
                        && Types.parts(Types.element(type)).size() == 2;
            case VECTOR -> type.equals(CatalogType.VECTOR);
            case REFERENCE -> CatalogType.isReference(type);
            case ALIKE -> kind.isNested();
        };
    }

    private Operand read(Arguments arguments, int index) {
        Coercion coercion = arguments.coercion();
        Function<RelDataType, RexNode> near = wanted -> arguments.read(index, wanted, this::takes);
        return switch (this) {
            case VALUE, SCALAR, VECTOR, REFERENCE -> arguments.get(index);
            case INTERVAL -> arguments.isUntyped(index) ? arguments.interval(index) : arguments.get(index);
            case TEXT, WORDS, VARYING -> Operand.of(arguments.text(index));
            case BOOLEAN -> Operand.of(arguments.condition(index));
            case INTEGER -> Operand.of(arguments.integer(index));
            case BIGINT -> Operand.of(Nodes.cast(near.apply(Types.BIGINT), Types.BIGINT));
            case WHOLE, NUMBER, DECIMAL -> Operand.of(arguments.number(index, Types.INTEGER));
            case DOUBLE, FLOATING -> Operand.of(arguments.floating(index));
            case BYTES -> Operand.of(near.apply(Types.BINARY));
            case DATE, LOCAL, STAMP, MOMENT -> Operand.of(arguments.moment(index));
            case TIMESTAMP, INSTANT ->
                Operand.of(arguments.zone().convert(arguments.moment(index), Kind.valueOf(name())));
            case JSON, JSONB -> Operand.of(coercion.convert(arguments.value(index), Types.JSON));
            case TEXTS -> Operand.of(coercion.convert(near.apply(Types.array(Types.TEXT)), Types.array(Types.TEXT)));
            case ARRAY, NESTED, PAIRS -> Operand.of(near.apply(Types.of(Kind.ARRAY)));
            case MAP, ROW, OTHER -> Operand.of(near.apply(Types.of(Kind.valueOf(name()))));
            case ALIKE -> Operand.of(near.apply(arguments.value(0).getType()));
            case ELEMENT -> {
                RelDataType array = arguments
                        .read(0, Types.of(Kind.ARRAY), NestedFunctions::isArray)
                        .getType();
                RexNode element =
                        NestedFunctions.storable(coercion, coercion.near(arguments.get(index), Types.element(array)));
                yield Operand.of(Nodes.call(Scalar.CONSTRUCT, Types.array(element.getType()), element));
            }
        };
    }
}
