package dev.mullion.engine.admin.probe;

import dev.mullion.dialects.capability.Feature;
import dev.mullion.engine.admin.probe.Samples.Sample;
import dev.mullion.plan.Constant;
import dev.mullion.plan.DecimalFit;
import dev.mullion.plan.Digits;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.Values;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;

/** The plans that try a scalar function or a cast: on ordinary values, and on each value that must be an error. */
record ScalarTrials(RelOptCluster cluster) {
    private static final Sample JSON =
            Samples.texts("{\"a\": 1, \"b\": [2]}", "{\"a\": \"é\"}", "{\"a\": null}", "[1, 2]");

    private static final RelDataType FINE = Types.decimal(Types.MAX_PRECISION, 14);

    List<RelNode> of(Scalar function, Kind kind) {
        Sample value = Samples.of(kind);
        RelDataType same = value.type();
        Sample counts = Samples.integers(0, 1, 2, 5);
        Sample words = Samples.texts("Ant hill ", " a😀éa", "");
        Sample parts = Samples.texts("a", "A ", "😀", "");
        Function<RelDataType, List<RelNode>> alone = type -> List.of(call(function, type, value));
        return switch (function) {
            case PLUS, MINUS, TIMES -> arithmetic(function, value);
            case DIVIDE, MOD -> division(function, value);
            case NEGATE, ABS, UPPER, LOWER, INITCAP, REVERSE, MD5 -> alone.apply(same);
            case SIN, COS, TAN, ATAN -> alone.apply(same);
            case SIGN, LENGTH, CODE_POINT, YEAR, QUARTER, MONTH, DAY, DAY_OF_YEAR -> alone.apply(Types.INTEGER);
            case ISO_YEAR, ISO_WEEK, ISO_DAY_OF_WEEK, HOUR, MINUTE, MICROSECONDS -> alone.apply(Types.INTEGER);
            case FLOOR, CEIL -> alone.apply(kind == Kind.DECIMAL ? Types.decimal(9, 0) : same);
            case ROUND, TRUNCATE ->
                Each.map(
                        List.of(1, 0, -1), digits -> call(function, rounded(kind, digits), value, Constant.of(digits)));
            case SQRT, LN, LOG10 -> withFault(function, value.where(each -> each.doubleValue() > 0), -1.0);
            case FINITE ->
                Stream.of(value, Sample.of(same, Double.NaN), Sample.of(same, Double.NEGATIVE_INFINITY))
                        .map(sample -> call(function, same, sample, Constant.of("not finite")))
                        .toList();
            case EXP -> withFault(function, value.where(each -> each.doubleValue() < 9), 1e6);
            case ASIN, ACOS -> withFault(function, value.where(each -> Math.abs(each.doubleValue()) < 1), 2.0);
            case POWER -> List.of(call(function, same, value, Sample.of(Types.DOUBLE, 2.0, 3.0, null)));
            case ATAN2 -> List.of(call(function, same, value, value.where(each -> each.doubleValue() != 0)));
            case RANDOM -> List.of(random());
            case CONCAT, TRIM, LTRIM, RTRIM -> List.of(call(function, same, words, parts));
            case POSITION -> List.of(call(function, Types.INTEGER, words, parts));
            case SUBSTRING ->
                List.of(
                        call(function, same, words, counts),
                        call(function, same, words, Samples.integers(-1, 2), counts));
            case LEFT, RIGHT -> List.of(call(function, same, words, Samples.integers(0, 3, 20, -1)));
            case REPEAT -> List.of(call(function, same, words, counts));
            case REPLACE, TRANSLATE -> List.of(call(function, same, words, parts, Constant.of("x")));
            case LPAD, RPAD -> List.of(call(function, same, words, Samples.integers(0, 3, 12), Constant.of("é-")));
            case SPLIT_PART -> List.of(call(function, same, words, Constant.of("a"), Samples.integers(1, 2, 9)));
            case LIKE ->
                Stream.of("a%", "_", "ant", "a\\%", "[a]%")
                        .map(pattern -> call(function, Types.BOOLEAN, value, Constant.of(pattern)))
                        .toList();
            case CHARACTER -> List.of(call(function, Types.TEXT, Samples.integers(65, 233, 0x1F600)));
            case REGEXP_LIKE -> List.of(call(function, Types.BOOLEAN, value, Constant.of("^(a.t|.)$")));
            case REGEXP_REPLACE -> List.of(call(function, same, words, Constant.of("[al]"), Constant.of("-")));
            case REGEXP_EXTRACT -> List.of(call(function, same, words, Constant.of("a(.)"), Constant.of(1)));
            case DATE_TRUNC ->
                Stream.of("year", "quarter", "month", "week", "day", "hour", "minute", "second", "millisecond")
                        .map(unit -> call(function, same, value, Constant.of(unit)))
                        .toList();
            case BUCKET ->
                List.of(call(
                        function,
                        same,
                        value,
                        Constant.of(420_000_000L),
                        Constant.of(value.values().get(0), same)));
            case ADD_MONTHS, ADD_DAYS -> List.of(call(function, same, value, Samples.integers(1, -13)));
            case ADD_MICROS ->
                List.of(call(function, same, value, Sample.of(Types.BIGINT, 1L, -90_000_000_001L, null)));
            case DAYS_BETWEEN -> List.of(call(function, Types.INTEGER, value, value));
            case MICROS_BETWEEN -> List.of(call(function, Types.BIGINT, value, value));
            case TO_LOCAL -> inZones(function, Types.TIMESTAMP, value);
            case TO_INSTANT -> inZones(function, Types.INSTANT, value);
            case FORMAT_TIME -> List.of(call(function, Types.TEXT, value, Constant.of("%Y-%m-%d %H:%M:%S")));
            case PARSE_TIME ->
                List.of(call(function, Types.TIMESTAMP, Samples.texts("31.03.2024"), Constant.of("%d.%m.%Y")));
            case JSON_VALUE -> List.of(call(function, Types.TEXT, JSON, Constant.of("$.a")));
            case ROUTINE -> List.of(call(function, Types.INTEGER, Constant.of("LEVENSHTEIN"), words, parts));
            case JSON_TEXT, JSONB_TEXT -> List.of(call(function, Types.TEXT, JSON, Constant.of("$.b")));
            case SIGNIFICANT ->
                Stream.of("0.12345678901234", "0.00000000000123")
                        .map(digits -> call(function, FINE, Samples.decimals(FINE, digits)))
                        .toList();
            case UNROUNDED -> Each.map(List.of(2, 1), digits -> call(function, same, value, Constant.of(digits)));
            case FITTED ->
                List.of(call(
                        function,
                        FINE,
                        new DecimalFit(DecimalFit.Operation.TIMES, "trial", 0, false).constant(),
                        value,
                        value));
            case HEX -> alone.apply(Types.TEXT);
            case UNHEX ->
                Each.map(List.of("0aFF", "xyz"), digits -> call(function, Types.BINARY, Samples.texts(digits)));
            case MAKE_INTERVAL ->
                List.of(call(
                        function,
                        same,
                        Samples.integers(14, -1),
                        Samples.integers(0, 40),
                        Sample.of(Types.BIGINT, 1L, -90_000_000_001L)));
            case INTERVAL_PART ->
                Stream.of("months", "days", "micros")
                        .map(part -> call(function, Types.BIGINT, value, Constant.of(part)))
                        .toList();
            case INTERVAL_SCALED ->
                List.of(call(function, same, value, Samples.of(Kind.DECIMAL), Samples.decimals(Samples.DECIMAL, "7")));
            case CONSTRUCT ->
                List.of(
                        kind == Kind.MAP
                                ? call(
                                        function,
                                        same,
                                        Samples.typed(Types.array(Types.TEXT), "[\"a\"]"),
                                        Samples.typed(Types.array(Types.INTEGER), "[1]"))
                                : call(function, same, counts));
            case ELEMENT -> List.of(call(function, Types.INTEGER, value, kind == Kind.MAP ? parts : counts));
            case SLICE -> List.of(call(function, same, value, counts, counts));
            case INTERVAL_NEGATED -> alone.apply(same);
            case ARRAY_CONCAT, INTERVAL_PLUS -> List.of(call(function, same, value, value));
            case MAP_PARTS -> List.of(call(function, Types.array(Types.TEXT), value, Constant.of(0)));
            case ANY_ELEMENT -> List.of(call(function, Types.BOOLEAN, value, Samples.integers(9, 2), Constant.of("=")));
            case CONTAINS, OVERLAPS -> List.of(call(function, Types.BOOLEAN, value, value));
            case JSON_QUERY -> List.of(call(function, Types.JSON, JSON, Constant.of("$.b")));
            case JSON_FIELD -> List.of(call(function, Types.BIGINT, JSON, Constant.of(""), Constant.of("a")));
            case JSON_ARRAY_LENGTH -> List.of(call(function, Types.INTEGER, JSON));
            case JSON_VALID -> List.of(call(function, Types.BOOLEAN, Samples.texts("[1]", "[1", "")));
        };
    }

    List<RelNode> of(Feature.OfCast cast) {
        Form form = cast.orNull() ? Form.TRY_CAST : Form.CAST;
        RelDataType to = cast.to() == Kind.DECIMAL
                ? Types.decimal(12, 1)
                : cast.from() == cast.to()
                        ? other(cast.to())
                        : Samples.of(cast.to()).type();
        List<Sample> samples = new ArrayList<>();
        if (cast.from() != Kind.TEXT) {
            samples.add(Samples.of(cast.from()));
        } else if (cast.to() == Kind.BINARY) {
            samples.add(Samples.texts("é", ""));
        } else {
            samples.add(Samples.texts(Samples.of(cast.to()).values().stream()
                    .filter(Objects::nonNull)
                    .map(Values::text)
                    .toArray(String[]::new)));
            samples.add(Samples.texts("12 monkeys"));
        }
        if (cast.from() == Kind.BINARY) {
            samples.set(0, Sample.of(Types.BINARY, new byte[] {97}, null));
        }
        if (cast.from() == Kind.BIGINT && cast.to() == Kind.INTEGER) {
            samples.add(Sample.of(Types.BIGINT, 1L << 31));
        }
        return Each.map(samples, sample -> apply(operands -> Expressions.call(form, to, operands), sample));
    }

    /**
     * Rows of every combination of the samples, with a column computed from them.
     *
     * @param operands each a {@link Sample}, or a constant
     */
    RelNode apply(Function<List<RexNode>, RexNode> function, Object... operands) {
        RelNode rows = Samples.combined(
                cluster,
                Stream.of(operands)
                        .filter(Sample.class::isInstance)
                        .map(Sample.class::cast)
                        .toList());
        Iterator<RexNode> columns = Expressions.columns(rows).listIterator(1);
        List<RexNode> bound = new ArrayList<>();
        for (Object operand : operands) {
            bound.add(operand instanceof RexNode constant ? constant : columns.next());
        }
        return Trials.adding(rows, function.apply(bound));
    }

    private RelNode call(Scalar function, RelDataType type, Object... operands) {
        return apply(bound -> Expressions.call(function, type, bound), operands);
    }

    private List<RelNode> arithmetic(Scalar function, Sample value) {
        RelDataType type = value.type();
        Kind kind = Kind.of(type);
        if (kind == Kind.DECIMAL) {
            Sample fine = Samples.decimals(Types.decimal(12, 9), "0.123456785", "-99.000000005");
            boolean times = function == Scalar.TIMES;
            return List.of(
                    call(function, times ? Types.decimal(20, 4) : Types.decimal(11, 2), value, value),
                    call(function, times ? Types.decimal(22, 11) : Types.decimal(18, 9), value, fine));
        }
        RelNode ordinary = call(function, type, value, value);
        if (!kind.isInteger()) {
            return List.of(ordinary);
        }
        int other = function == Scalar.MINUS ? -2 : 2;
        return List.of(
                ordinary,
                kind == Kind.INTEGER
                        ? call(function, type, Sample.of(type, Integer.MAX_VALUE), Sample.of(type, other))
                        : call(function, type, Sample.of(type, Long.MAX_VALUE), Sample.of(type, (long) other)));
    }

    private List<RelNode> division(Scalar function, Sample value) {
        boolean quotient = function == Scalar.DIVIDE && Kind.of(value.type()) == Kind.DECIMAL;
        RelDataType type = quotient ? Types.decimal(30, Digits.QUOTIENT_SCALE) : value.type();
        return List.of(
                call(function, type, value, value.where(each -> each.doubleValue() != 0)),
                call(function, type, value, value.where(each -> each.doubleValue() == 0)));
    }

    private List<RelNode> withFault(Scalar function, Sample ordinary, double outside) {
        return List.of(
                call(function, Types.DOUBLE, ordinary), call(function, Types.DOUBLE, Sample.of(Types.DOUBLE, outside)));
    }

    private List<RelNode> inZones(Scalar function, RelDataType type, Sample value) {
        return Each.map(List.of("UTC", "Europe/Berlin"), zone -> call(function, type, value, Constant.of(zone)));
    }

    private RelNode random() {
        RexNode random = Expressions.call(Scalar.RANDOM, Types.DOUBLE);
        return apply(
                unused -> Expressions.test(Form.LESS, random, Constant.of(1.0, Types.DOUBLE)),
                Samples.of(Kind.INTEGER));
    }

    private static RelDataType rounded(Kind kind, int digits) {
        return kind == Kind.DECIMAL ? Types.decimal(9 + Math.max(0, digits), Math.max(0, digits)) : Types.DOUBLE;
    }

    /** Another type of a kind than its sample has. */
    private static RelDataType other(Kind kind) {
        return kind == Kind.ENUM
                ? Types.enumeration(List.of("high", "Mid", "low"))
                : kind == Kind.ROW ? Types.row(List.of("m"), List.of(Types.TEXT)) : Types.of(kind);
    }
}
