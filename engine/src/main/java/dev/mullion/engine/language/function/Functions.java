package dev.mullion.engine.language.function;

import com.google.common.collect.Sets;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.value.DecimalScales;
import dev.mullion.engine.value.IntervalText;
import dev.mullion.engine.value.TextValues;
import dev.mullion.engine.value.TimeUnits;
import dev.mullion.engine.value.routine.RoutineTable;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;

/**
 * Types the scalar expressions of one statement. Failures carry no position; the caller adds it.
 *
 * <p>Calls with keywords are made by name, with a unit as a {@link Operand.Text}: {@code EXTRACT(unit, x)}, {@code
 * POSITION(part, text)}, {@code SUBSTRING(text, from, count)}, {@code TRIM}, {@code LTRIM} or {@code RTRIM(text,
 * characters)}, {@code OVERLAY(text, new, from, count)}, {@code FLOOR(x, unit)}, {@code TIMESTAMPADD(unit, n, x)} and
 * {@code CURRENT_DATE()}.
 */
public final class Functions {
    private static final Map<String, FunctionDefinition> BY_NAME = definitions();
    private static final Map<Compatibility, Map<String, FunctionDefinition>> FOREIGN = Map.of(
            Compatibility.POSTGRESQL,
            ForeignFunctions.postgreSql(BY_NAME),
            Compatibility.TRINO,
            ForeignFunctions.trino(BY_NAME));

    private static final Set<String> UNIT_FIRST = Set.of("EXTRACT", "DATE_PART", "DATEPART", "DATE_TRUNC", "DATETRUNC");
    private static final Set<String> UNIT_FIRST_OF_THREE =
            Set.of("DATE_ADD", "DATEADD", "TIMESTAMPADD", "DATE_DIFF", "DATEDIFF", "TIMESTAMPDIFF");
    private static final Pattern INTERNAL_PREFIX = Pattern.compile("^_(POSTGRESQL_|TRINO_)?");
    private static final Set<String> UNIT_SECOND = Set.of("FLOOR", "CEIL", "CEILING", "NORMALIZE");

    /** Some functions repeat an operand, so nesting them doubles an expression's size at each level. */
    private static final int MAX_GROWN_SIZE = 20_000;

    private final Coercion coercion;
    private final Instant now;
    private final AtomicBoolean readsClock;

    public Functions(ZoneId zone, Instant now) {
        this(zone, now, DecimalScales.UNTRIED);
    }

    public Functions(ZoneId zone, Instant now, DecimalScales scales) {
        this(
                new Coercion(new ZoneConversions(zone), new DecimalFitting(scales), Compatibility.MULLION),
                now.truncatedTo(ChronoUnit.MICROS),
                new AtomicBoolean());
    }

    private Functions(Coercion coercion, Instant now, AtomicBoolean readsClock) {
        this.coercion = coercion;
        this.now = now;
        this.readsClock = readsClock;
    }

    /** The functions of the same statement, with another system's meanings. */
    public Functions under(Compatibility compatibility) {
        return new Functions(new Coercion(coercion.zone(), coercion.fitting(), compatibility), now, readsClock);
    }

    public Compatibility compatibility() {
        return coercion.compatibility();
    }

    Coercion coercion() {
        return coercion;
    }

    /** Whether an expression bound so far holds the statement's time. */
    public boolean readsClock() {
        return readsClock.get();
    }

    public DecimalFitting fitting() {
        return coercion.fitting();
    }

    private Instant readClock() {
        readsClock.set(true);
        return now;
    }

    /** The name, in upper case, of every function that a user has under a compatibility. */
    public static Set<String> names(Compatibility compatibility) {
        return new TreeSet<>(Sets.filter(
                Sets.union(
                        BY_NAME.keySet(),
                        FOREIGN.getOrDefault(compatibility, Map.of()).keySet()),
                name -> !name.startsWith("_")));
    }

    /** Whether {@link #call} knows a name in upper case. */
    public boolean has(String name) {
        return find(name).isPresent();
    }

    /** Whether the compatibility has a meaning of its own for that name. */
    public boolean isForeign(String name) {
        return FOREIGN.getOrDefault(compatibility(), Map.of()).containsKey(name);
    }

    /** Whether a bare word such as {@code day} at this place (from 0) of a call is a unit, to be passed as text. */
    public static boolean takesUnit(String name, int place, int operandCount) {
        String upper = name.toUpperCase(Locale.ROOT);
        return place == 0
                ? UNIT_FIRST.contains(upper) || (operandCount == 3 && UNIT_FIRST_OF_THREE.contains(upper))
                : place == 1 && UNIT_SECOND.contains(upper);
    }

    /** A number literal, such as {@code 12}, {@code -1.50} or {@code 1e9}. */
    public static Operand number(String text) {
        return Operand.of(NumberConstants.literal(text));
    }

    /** {@code INTERVAL '1 day 2 hours'}. */
    public static Operand.Interval interval(String text) {
        return Operand.Interval.of(IntervalText.parse(text));
    }

    /** {@code INTERVAL '1-6' YEAR TO MONTH}; for {@code INTERVAL '3' DAY} both units are the same. */
    public static Operand.Interval interval(String text, String firstUnit, String lastUnit) {
        return Operand.Interval.of(IntervalText.parse(text, TimeUnits.named(firstUnit), TimeUnits.named(lastUnit)));
    }

    /** {@code INTERVAL n DAY}, where n is any expression. */
    public Operand interval(Operand count, String unit) {
        FunctionDefinition scaled = new FunctionDefinition(
                "(number)",
                arguments -> Intervals.scaled(
                        Operand.Interval.of(TimeUnits.named(unit).interval()),
                        Scalar.TIMES,
                        arguments.number(0, Types.INTEGER),
                        fitting()));
        return bind("INTERVAL", scaled, List.of(count));
    }

    /** A call by name, in any case. */
    public Operand call(String name, List<Operand> operands) {
        String upper = name.toUpperCase(Locale.ROOT);
        return bind(
                upper,
                find(upper).orElseThrow(() -> ErrorCode.UNKNOWN_FUNCTION.error("unknown function " + name)),
                operands);
    }

    /**
     * The operands as the words of a signature read them; empty if one is not of its word. A word that ends in an
     * exclamation mark takes only an operand with a type of its own.
     */
    public Optional<List<Operand>> read(String name, List<String> signature, List<Operand> operands) {
        Arguments arguments =
                new Arguments(name, signature.toString(), operands, coercion.around(operands), this::readClock);
        List<TypeWord> words = Each.map(signature, word -> TypeWord.named(word.replace("!", "")));
        // Those with a type come first, since reading a parameter tells it its type.
        boolean fits = IntStream.range(0, words.size())
                        .allMatch(index -> arguments.isUntyped(index)
                                ? !signature.get(index).endsWith("!")
                                : words.get(index).fits(arguments, index))
                && IntStream.range(0, words.size())
                        .allMatch(index -> words.get(index).fits(arguments, index));
        return fits ? Optional.of(TypeWord.read(words, arguments)) : Optional.empty();
    }

    /** The error of a call whose operands fit no signature. */
    public static MullionException mismatch(String name, String signature, List<Operand> operands) {
        return ErrorCode.TYPE_MISMATCH.error(shown(name) + " takes " + signature + ", not ("
                + String.join(", ", Coercion.typeNames(operands)) + ")");
    }

    /** A row whose fields have these names. */
    public RexNode row(List<String> names, List<Operand> fields) {
        List<RexNode> values = Each.map(fields, this::element);
        return Nodes.call(Scalar.CONSTRUCT, Types.row(names, Expressions.types(values)), values);
    }

    public Operand apply(Operator operator, List<Operand> operands) {
        String symbol = operator.symbol();
        return bind(
                Character.isLetter(symbol.charAt(0)) ? symbol : "the operator " + symbol,
                definition(operator),
                operands);
    }

    public Operand apply(Operator operator, Operand... operands) {
        return apply(operator, List.of(operands));
    }

    /** A searched CASE; with no ELSE, pass {@link Operand#NULL}. */
    public Operand caseWhen(List<Operand> conditions, List<Operand> results, Operand otherwise) {
        List<RexNode> tests = Each.map(conditions, each -> condition(each, "WHEN"));
        Coercion.requireOneZone(Each.concat(results, List.of(otherwise)), "CASE");
        return Operand.of(Logic.caseWhen(tests, Each.concat(results, List.of(otherwise)), coercion, "CASE"));
    }

    /** CAST, and also a typed literal such as {@code DATE '2026-01-01'}, which is why a quoted time, array or the like is read at once. */
    public Operand cast(Operand operand, RelDataType type) {
        if (operand instanceof Operand.Text literal
                && (Casts.isMoment(type)
                        || type.equals(Types.TIME)
                        || (Kind.of(type).isRich() && !Types.isJson(type) && !Types.isInterval(type)))) {
            return Operand.of(Constant.of(
                    TextValues.parse(literal.text(), type, coercion.zone().id()), type));
        }
        return cast(operand, type, false);
    }

    /** A cast that a query asks for, which follows the compatibility. */
    Operand explicitCast(Operand operand, RelDataType type, boolean lenient) {
        boolean plain = compatibility() == Compatibility.MULLION
                || (Operand.literalText(operand).isPresent()
                        && !lenient
                        && (Casts.isMoment(type)
                                || Types.isInterval(type)
                                || Kind.of(type).isNested()))
                || (operand instanceof Operand.Interval && Types.isInterval(type));
        if (plain) {
            return lenient ? cast(operand, type, true) : cast(operand, type);
        }
        RexNode node = Operand.literalText(operand).isPresent() ? value(operand) : coercion.near(operand, type);
        return limited(
                Operand.of(ForeignCasts.cast(coercion.around(List.of(operand)), node, type, lenient)),
                List.of(operand));
    }

    /** The operand where nothing asks for a type: NULL and quoted literals are text. */
    public RexNode value(Operand operand) {
        return coercion.value(operand);
    }

    /** The operand as a boolean; the place, such as {@code WHERE}, is named if it is not one. */
    public RexNode condition(Operand operand, String place) {
        return coerce(operand, Types.BOOLEAN, place);
    }

    /** The one type that holds all the operands, as for a column of VALUES or of a UNION, which is the place. */
    public RelDataType commonType(List<Operand> operands, String place) {
        Coercion.requireOneZone(operands, place);
        return Coercion.commonType(coercion.together(operands, place));
    }

    /** The operand as exactly this type, by a conversion that needs no CAST: within numbers, or within dates and timestamps. */
    public RexNode coerce(Operand operand, RelDataType type, String place) {
        return coercion.to(operand, type)
                .orElseThrow(() -> ErrorCode.TYPE_MISMATCH.error(place + " needs " + Types.shortName(type) + ", not "
                        + Coercion.typeNames(List.of(operand)).get(0)));
    }

    /** The operands in one kind, so that they can be compared, as for a join's USING or IN over a subquery. */
    public List<RexNode> comparable(List<Operand> operands, String place) {
        return comparable(operands, Operator.EQUALS, place);
    }

    /** The same for any comparison. */
    public List<RexNode> comparable(List<Operand> operands, Operator comparison, String place) {
        return new Comparisons(coercion)
                .comparable(operands, comparison != Operator.EQUALS && comparison != Operator.NOT_EQUALS, place);
    }

    /** {@code value op ANY(array)}. */
    public Operand any(Operator comparison, Operand value, Operand array) {
        FunctionDefinition any = FunctionDefinition.of(
                "(value, array)",
                arguments -> new NestedFunctions(arguments).any(Form.valueOf(comparison.name()), 0, 1));
        return bind("ANY", any, List.of(value, array));
    }

    /** The value as one that an array can hold. */
    public RexNode element(Operand operand) {
        return NestedFunctions.storable(coercion, value(operand));
    }

    /** A part of a nested value, which the function reads as a type that it is given. */
    public RexNode part(RelDataType type, Function<RelDataType, RexNode> read) {
        return NestedFunctions.part(fitting(), type, read);
    }

    /** The value, if the place may ask for its order. */
    public static RexNode ordered(RexNode value, String place) {
        RichOperands.requireOrder(value.getType(), place);
        return value;
    }

    /** An interval of any form as the duration that it compares as. */
    public RexNode length(Operand interval) {
        return Intervals.length(Intervals.of(coercion.near(interval, Types.DURATION)));
    }

    private Operand cast(Operand operand, RelDataType type, boolean orNull) {
        Optional<String> text = Operand.literalText(operand);
        if (text.isPresent() && Types.isInterval(type) && !orNull) {
            return Operand.Interval.of(IntervalText.parse(text.get()));
        }
        if (operand instanceof Operand.Interval && Types.isInterval(type)) {
            return operand;
        }
        RexNode node = text.isPresent() ? coercion.value(operand) : coercion.near(operand, type);
        return limited(
                Operand.of(new Casts(coercion.around(List.of(operand)).zone()).cast(node, type, orNull)),
                List.of(operand));
    }

    /** A function's name as messages have it. */
    private static String shown(String name) {
        return INTERNAL_PREFIX.matcher(name).replaceFirst("");
    }

    private Optional<FunctionDefinition> find(String name) {
        return Optional.ofNullable(
                FOREIGN.getOrDefault(compatibility(), Map.of()).getOrDefault(name, BY_NAME.get(name)));
    }

    private Operand bind(String name, FunctionDefinition definition, List<Operand> operands) {
        Coercion local = coercion.around(operands);
        Arguments arguments = new Arguments(shown(name), definition.signature(), operands, local, this::readClock);
        if (!definition.takes(operands.size())) {
            throw arguments.mismatch();
        }
        Operand result = definition.body().apply(arguments);
        if (result instanceof Operand.Typed typed && Nodes.kind(typed.node()) == Kind.INSTANT) {
            Coercion.requireOneZone(operands, name);
            result = typed.node().getType().equals(Types.INSTANT)
                    ? Operand.of(coercion.zone().labelled(typed.node(), local.zone()))
                    : result;
        }
        return arguments.hasNullSetting()
                ? Operand.of(Nodes.nothing(value(result).getType()))
                : limited(result, operands);
    }

    private static Operand limited(Operand result, List<Operand> operands) {
        long size = size(result);
        if (size > MAX_GROWN_SIZE
                && 2 * size > 3 * operands.stream().mapToLong(Functions::size).sum()) {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                    "the expression grows past " + MAX_GROWN_SIZE + " terms; compute its inner part in a subquery");
        }
        return result;
    }

    private static long size(Operand operand) {
        if (operand instanceof Operand.Interval interval) {
            return (long) interval.months().nodeCount()
                    + interval.days().nodeCount()
                    + interval.micros().nodeCount();
        }
        return operand instanceof Operand.Typed typed ? typed.node().nodeCount() : 1;
    }

    private static FunctionDefinition definition(Operator operator) {
        return switch (operator) {
            case AND -> Logic.junction(Form.AND);
            case OR -> Logic.junction(Form.OR);
            case NOT -> Logic.NOT;
            case EQUALS -> Logic.comparison(Form.EQUALS);
            case NOT_EQUALS -> Logic.comparison(Form.NOT_EQUALS);
            case LESS -> Logic.comparison(Form.LESS);
            case LESS_OR_EQUAL -> Logic.comparison(Form.LESS_OR_EQUAL);
            case GREATER -> Logic.comparison(Form.GREATER);
            case GREATER_OR_EQUAL -> Logic.comparison(Form.GREATER_OR_EQUAL);

            case IS_DISTINCT_FROM -> Logic.negated(Logic.comparison(Form.NOT_DISTINCT));
            case IS_NOT_DISTINCT_FROM -> Logic.comparison(Form.NOT_DISTINCT);
            case IS_NULL -> Logic.nullTest(Form.IS_NULL);
            case IS_NOT_NULL -> Logic.nullTest(Form.IS_NOT_NULL);
            case IS_TRUE -> Logic.truthTest(true);
            case IS_NOT_TRUE -> Logic.negated(Logic.truthTest(true));
            case IS_FALSE -> Logic.truthTest(false);
            case IS_NOT_FALSE -> Logic.negated(Logic.truthTest(false));
            case BETWEEN -> Logic.BETWEEN;
            case IN -> Logic.IN;
            case PLUS -> Arithmetic.PLUS;
            case MINUS -> Arithmetic.MINUS;
            case TIMES -> Arithmetic.TIMES;
            case DIVIDE -> Arithmetic.divide(false);
            case DIVIDE_EXACTLY -> Arithmetic.divide(true);
            case MODULO -> Arithmetic.MODULO;
            case NEGATE -> Arithmetic.NEGATE;
            case UNARY_PLUS -> Arithmetic.UNARY_PLUS;
            case CONCAT -> NestedFunctions.CONCAT;
            case LIKE -> Patterns.like(false);
            case ILIKE -> Patterns.like(true);
            case SIMILAR_TO -> Patterns.SIMILAR_TO;
            case MATCHES -> Patterns.MATCHES;
            case AT_TIME_ZONE -> TimeFunctions.AT_TIME_ZONE;
            case JSON_GET -> JsonFunctions.GET;
            case JSON_GET_TEXT -> JsonFunctions.GET_TEXT;
            case ARRAY -> NestedFunctions.ARRAY;
            case ROW -> NestedFunctions.ROW;
            case ELEMENT -> NestedFunctions.ELEMENT;
            case SLICE -> NestedFunctions.SLICE;
            case CONTAINS, HOLDS_NETWORK -> NestedFunctions.containment(false, false);
            case CONTAINED, IN_NETWORK -> NestedFunctions.containment(true, false);
            case HOLDS_SMALLER_NETWORK -> NestedFunctions.containment(false, true);
            case IN_LARGER_NETWORK -> NestedFunctions.containment(true, true);
            case OVERLAPS -> NestedFunctions.OVERLAPS;
            case JSON_AT, JSON_TEXT_AT, JSON_WITHOUT, HAS_KEY, HAS_ANY_KEY, HAS_ALL_KEYS ->
                refusing("(json, text or array of text)");
            case BIT_AND, BIT_OR, BIT_XOR -> refusing("(integer, integer)");
        };
    }

    /** What is left of an operator when no formula has taken its operands. */
    private static FunctionDefinition refusing(String signature) {
        return new FunctionDefinition(signature, arguments -> {
            throw arguments.mismatch();
        });
    }

    private static Map<String, FunctionDefinition> definitions() {
        FunctionDefinition.Table table = new FunctionDefinition.Table();
        Logic.addTo(table);
        MathFunctions.addTo(table);
        TextFunctions.addTo(table);
        Patterns.addTo(table);
        TimeFields.addTo(table);
        TimeBuckets.addTo(table);
        TimeFunctions.addTo(table);
        TimeFormats.addTo(table);
        JsonFunctions.addTo(table);
        NestedFunctions.addTo(table);
        FormulaParts.addTo(table);
        RoutineTable.entries().keySet().forEach(name -> table.add(name, FunctionDefinition.routine(name)));
        return table.build();
    }
}
