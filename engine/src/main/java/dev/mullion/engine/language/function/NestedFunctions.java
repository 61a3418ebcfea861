package dev.mullion.engine.language.function;

import dev.mullion.engine.value.NestedElements;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/** Making arrays, rows and maps, taking them apart, and asking what they hold. */
record NestedFunctions(Arguments arguments) {
    static final FunctionDefinition ARRAY = FunctionDefinition.of(
            "() or (value, ...)", arguments -> new NestedFunctions(arguments).array(arguments.all()));
    static final FunctionDefinition ROW =
            FunctionDefinition.of("(value, ...)", arguments -> new NestedFunctions(arguments).row());
    static final FunctionDefinition ELEMENT = FunctionDefinition.of(
            "(array, integer) or (map, key) or (json, key or index)",
            arguments -> new NestedFunctions(arguments).element());
    static final FunctionDefinition SLICE = FunctionDefinition.of(
            "(array, integer, integer)",
            arguments -> Nodes.like(
                    Scalar.SLICE,
                    new NestedFunctions(arguments).of(0, Kind.ARRAY),
                    arguments.integer(1),
                    arguments.integer(2)));
    static final FunctionDefinition OVERLAPS = FunctionDefinition.of(
            "(array, array) or (inet, inet)", arguments -> new NestedFunctions(arguments).overlaps());

    /** Two arrays, or an array and an element that is no text, make an array. Anything else is joined as text. */
    static final FunctionDefinition CONCAT = new FunctionDefinition(
            TextFunctions.CONCAT.signature(),
            arguments -> new NestedFunctions(arguments)
                    .joined()
                    .map(Operand::of)
                    .orElseGet(() -> TextFunctions.CONCAT.body().apply(arguments)));

    static void addTo(FunctionDefinition.Table table) {
        table.add("ELEMENT_AT", ELEMENT);
        table.add("CARDINALITY", "(array or map)", arguments -> new NestedFunctions(arguments).cardinality());
        table.add("ARRAY_LENGTH", "(array [, 1])", arguments -> new NestedFunctions(arguments).length());
        table.add("MAP", "() or (array, array)", arguments -> {
            if (arguments.size() == 0) {
                return Constant.of("{}", Types.of(Kind.MAP));
            }
            List<RexNode> both = List.of(
                    new NestedFunctions(arguments).of(0, Kind.ARRAY), new NestedFunctions(arguments).of(1, Kind.ARRAY));
            return Nodes.call(
                    Scalar.CONSTRUCT,
                    Types.map(
                            Types.element(both.get(0).getType()),
                            Types.element(both.get(1).getType())),
                    both);
        });
        table.add("MAP_KEYS", "(map)", arguments -> new NestedFunctions(arguments).mapParts(0));
        table.add("MAP_VALUES", "(map)", arguments -> new NestedFunctions(arguments).mapParts(1));
    }

    /** {@code @>}, or with its operands swapped {@code <@}; a strict one is false for equal networks. */
    static FunctionDefinition containment(boolean swapped, boolean strict) {
        return FunctionDefinition.of("(array, array) or (json, json) or (inet, inet)", arguments -> {
            List<RexNode> both = new NestedFunctions(arguments).alike();
            RexNode contains = contains(both.get(swapped ? 1 : 0), both.get(swapped ? 0 : 1));
            return strict
                    ? Expressions.and(List.of(
                            contains,
                            Nodes.test(Form.NOT, contains(both.get(swapped ? 0 : 1), both.get(swapped ? 1 : 0)))))
                    : contains;
        });
    }

    static boolean isArray(RelDataType type) {
        return Kind.of(type) == Kind.ARRAY;
    }

    /** Whether it is the type of a row that was written with no names. */
    static boolean isAnonymous(RelDataType type) {
        return Kind.of(type) == Kind.ROW
                && Types.names(type).equals(anonymous(Types.names(type).size()));
    }

    /** A value as a part of another, which holds no duration and no flag. */
    static RexNode storable(Coercion coercion, RexNode value) {
        Casts.requireNoReference(value.getType());
        return coercion.convert(
                value,
                Types.isDuration(value.getType())
                        ? Types.INTERVAL
                        : value.getType().equals(Types.FLAG) ? Types.INTEGER : value.getType());
    }

    /** What a function gives that reads a part as the type; see {@link DecimalFitting#doubts}. */
    static RexNode part(DecimalFitting fitting, RelDataType type, Function<RelDataType, RexNode> read) {
        return fitting.doubts(type)
                ? fitting.number(JsonFunctions.scalarText(read.apply(Types.JSON)))
                : read.apply(type);
    }

    /** {@code value op ANY(array)}, for the operands at two places. */
    RexNode any(Form comparison, int valueAt, int arrayAt) {
        Operand value = arguments.get(valueAt);
        Coercion coercion = arguments.coercion();
        RelDataType own = storable(
                        coercion, arguments.isUntyped(valueAt) ? Nodes.nothing(Types.TEXT) : arguments.value(valueAt))
                .getType();
        // A literal's elements are text, which then takes the value's type as any quoted literal does.
        RexNode array = arguments.is(arrayAt, Types::isJson)
                ? coercion.convert(arguments.value(arrayAt), Types.array(own))
                : of(arrayAt, Kind.ARRAY);
        if (arguments.get(arrayAt) instanceof Operand.Parameter parameter) {
            parameter.placed().accept(Types.array(own));
        }
        RelDataType element = Types.element(array.getType());
        if (Nodes.isNull(array)) {
            return Nodes.nothing(Types.BOOLEAN);
        }
        if (!isArray(element) && (Constant.is(array) || Expressions.is(array, Scalar.CONSTRUCT))) {
            return anyOf(comparison, value, elements(array));
        }
        while (isArray(element) && !isArray(own)) {
            element = Types.element(element);
        }
        RexNode standIn = new RexInputRef(0, element);
        List<RexNode> both = new Comparisons(coercion)
                .comparable(
                        List.of(value, Operand.of(standIn)),
                        comparison != Form.EQUALS && comparison != Form.NOT_EQUALS,
                        arguments.name());
        return Nodes.call(
                Scalar.ANY_ELEMENT,
                Types.BOOLEAN,
                array,
                storable(coercion, both.get(0)),
                Constant.of(comparison.comparison().orElseThrow()));
    }

    private RexNode anyOf(Form comparison, Operand value, List<Operand> elements) {
        Comparisons comparisons = new Comparisons(arguments.coercion());
        return comparison == Form.EQUALS && elements.size() > 1
                ? comparisons.in(Each.concat(List.of(value), elements))
                : Expressions.or(Each.map(
                        elements, element -> comparisons.compare(comparison, value, element, arguments.name())));
    }

    private static List<Operand> elements(RexNode array) {
        RelDataType type = Types.element(array.getType());
        if (!Constant.is(array)) {
            return Each.map(Expressions.operands(array), Operand::of);
        }
        return Each.map(
                NestedElements.of((String) Nodes.constant(array).orElseThrow(), type),
                element -> element == null
                        ? Operand.NULL
                        : type.equals(Types.TEXT)
                                ? new Operand.Text((String) element)
                                : Operand.of(Constant.of(element, type)));
    }

    private RexNode array(List<Operand> operands) {
        List<RexNode> elements = Each.map(
                arguments.coercion().unified(operands, "ARRAY"), element -> storable(arguments.coercion(), element));
        return Nodes.call(Scalar.CONSTRUCT, Types.array(Coercion.commonType(elements)), elements);
    }

    private RexNode row() {
        List<RexNode> fields =
                Each.index(arguments.size(), field -> storable(arguments.coercion(), arguments.value(field)));
        return Nodes.call(Scalar.CONSTRUCT, Types.row(anonymous(fields.size()), Expressions.types(fields)), fields);
    }

    private static List<String> anonymous(int fields) {
        return IntStream.rangeClosed(1, fields).mapToObj(field -> "f" + field).toList();
    }

    private RexNode element() {
        if (arguments.is(0, Types::isJson)) {
            return arguments.coercion().value(JsonFunctions.GET.body().apply(arguments));
        }
        boolean array = !arguments.is(0, type -> Kind.of(type) == Kind.MAP);
        RexNode whole = of(0, array ? Kind.ARRAY : Kind.MAP);
        List<RelDataType> parts = Types.parts(whole.getType());
        RexNode key = array
                ? arguments.integer(1)
                : new Comparisons(arguments.coercion())
                        .comparable(
                                List.of(arguments.get(1), Operand.of(new RexInputRef(0, parts.get(0)))),
                                false,
                                arguments.name())
                        .get(0);
        return part(
                arguments.fitting(),
                parts.get(parts.size() - 1),
                type -> Nodes.call(Scalar.ELEMENT, type, whole, storable(arguments.coercion(), key)));
    }

    private Optional<RexNode> joined() {
        IntPredicate isArray = index -> arguments.is(index, NestedFunctions::isArray);
        IntPredicate isPart = index -> arguments.is(index, type -> Carrier.of(type) != Carrier.TEXT)
                || Operand.literalText(arguments.get(index))
                        .filter(text -> text.matches("(?s)\\{.*}"))
                        .isPresent();
        if (arguments.size() != 2
                || !(isArray.test(0) || isArray.test(1))
                || !IntStream.of(0, 1).allMatch(isArray.or(isPart))) {
            return Optional.empty();
        }
        List<Operand> arrays = IntStream.of(0, 1)
                .mapToObj(index -> isArray.test(index) || arguments.isUntyped(index)
                        ? arguments.get(index)
                        : Operand.of(array(List.of(arguments.get(index)))))
                .toList();
        List<RexNode> both = new Comparisons(arguments.coercion()).comparable(arrays, false, arguments.name());
        return Optional.of(Nodes.call(Scalar.ARRAY_CONCAT, both.get(0).getType(), both));
    }

    private RexNode overlaps() {
        List<RexNode> both = alike();
        if (Nodes.kind(both.get(0)) == Kind.INET) {
            return Expressions.or(List.of(contains(both.get(0), both.get(1)), contains(both.get(1), both.get(0))));
        }
        if (!isArray(both.get(0).getType())) {
            throw arguments.mismatch();
        }
        return Nodes.call(Scalar.OVERLAPS, Types.BOOLEAN, both);
    }

    private static RexNode contains(RexNode whole, RexNode part) {
        return Nodes.call(Scalar.CONTAINS, Types.BOOLEAN, whole, part);
    }

    /** Both operands as one type that can contain another. A document's rows, and the JSON written beside one, are taken as JSON. */
    private List<RexNode> alike() {
        boolean json = IntStream.of(0, 1)
                .anyMatch(index -> arguments.is(index, type -> Types.holdsJson(type) && !isArray(type)));
        List<RexNode> both = json
                ? IntStream.of(0, 1)
                        .mapToObj(index -> arguments.coercion().convert(arguments.value(index), Types.JSON))
                        .toList()
                : new Comparisons(arguments.coercion()).comparable(arguments.all(), false, arguments.name());
        if (!Scalar.CONTAINS.kinds().contains(Nodes.kind(both.get(0)))) {
            throw arguments.mismatch();
        }
        return both;
    }

    private RexNode cardinality() {
        return Nodes.call(
                Scalar.JSON_ARRAY_LENGTH,
                Types.INTEGER,
                arguments.is(0, type -> Kind.of(type) == Kind.MAP) ? mapParts(0) : of(0, Kind.ARRAY));
    }

    /** With a dimension, as PostgreSQL takes it, an empty array has no length. */
    private RexNode length() {
        RexNode length = Nodes.call(Scalar.JSON_ARRAY_LENGTH, Types.INTEGER, of(0, Kind.ARRAY));
        if (arguments.size() == 1) {
            return length;
        }
        if (!Nodes.is(arguments.integer(1), 1)) {
            throw arguments.invalid("takes only the dimension 1");
        }
        return Nodes.choose(Nodes.test(Form.GREATER, length, Constant.of(0)), length, Nodes.nothing(Types.INTEGER));
    }

    private RexNode mapParts(int which) {
        RexNode map = of(0, Kind.MAP);
        return Nodes.call(
                Scalar.MAP_PARTS, Types.array(Types.parts(map.getType()).get(which)), map, Constant.of(which));
    }

    private RexNode of(int index, Kind kind) {
        RexNode value = arguments.coercion().near(arguments.get(index), Types.of(kind));
        if (Nodes.kind(value) != kind) {
            throw arguments.mismatch();
        }
        return value;
    }
}
