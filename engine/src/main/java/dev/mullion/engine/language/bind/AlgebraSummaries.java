package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.error.Position;
import dev.mullion.engine.language.function.Functions;
import dev.mullion.engine.language.function.Operand;
import dev.mullion.engine.language.parse.Algebra;
import dev.mullion.engine.language.parse.Syntax;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Frame;
import dev.mullion.plan.Repetition;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;

/** Binds the algebra's operators that give one row for many in order: SUMMARY and DOWNSAMPLE. */
final class AlgebraSummaries {
    private static final long DAY_MICROS = ChronoUnit.DAYS.getDuration().toNanos() / 1000;
    private static final long MONTH_MICROS = ChronoUnit.MONTHS.getDuration().toNanos() / 1000;

    private final Environment environment;
    private final Functions functions;
    private final Relation input;
    private final ColumnScope scope;

    AlgebraSummaries(Environment environment, Relation input) {
        this.environment = environment;
        this.functions = environment.functions();

        this.input = input;
        this.scope = new ColumnScope(environment, input);
    }

    Relation summary(Algebra.Summary summary) {
        SqlNode written = summary.value().expression();
        RexNode value = new ExpressionBinder(scope, "SUMMARY").value(written);
        if (!Types.isNumber(value.getType())) {
            throw BindErrors.at(
                    written, ErrorCode.TYPE_MISMATCH, "SUMMARY takes a number, not " + Types.name(value.getType()));
        }
        List<NamedExpression> keys = keys(summary.per());
        Relation last = new AlgebraOrder(environment, input).last(summary.rows(), summary.sort(), summary.per());
        List<NamedExpression> columns = new ArrayList<>(keys);
        columns.add(new NamedExpression("value", FiniteInput.checked(value, written, "SUMMARY")));
        Relation values = last.sort(List.of()).project(columns);
        List<RexNode> parts = references(values, keys.size());
        RexNode number = values.fields().get(keys.size()).reference();

        // Measured from one of the values, large and close ones keep the digits in which they differ.
        SelectBlock centring = new SelectBlock(new ColumnScope(environment, values), values);
        RexNode floating = Expressions.cast(number, Types.DOUBLE);
        RexNode centre = centring.add(
                new Window(new Aggregate(Aggregation.MAX, floating), parts, List.of(), Frame.PARTITION),
                summary.position());
        centring.name(centre, "centre");
        centring.window();
        RexNode offset = Expressions.call(Scalar.MINUS, Types.DOUBLE, floating, centring.resolve(centre));

        Map<String, Aggregate> calls = new LinkedHashMap<>();
        calls.put("count", new Aggregate(Aggregation.COUNT_ROWS));
        calls.put("mean", Aggregates.call(environment.binding(), "AVG", List.of(Operand.of(number))));
        calls.put("variance", new Aggregate(Aggregation.VAR_POP, offset));
        calls.put("stddev", new Aggregate(Aggregation.STDDEV_POP, offset));
        calls.put("minimum", new Aggregate(Aggregation.MIN, number));
        calls.put("maximum", new Aggregate(Aggregation.MAX, number));
        List<NamedExpression> named =
                Each.index(keys.size(), index -> keys.get(index).with(parts.get(index)));
        return ordered(grouped(centring.rows(), named, calls, summary.position()), keys.size());
    }

    Relation downsample(Algebra.Downsample downsample) {
        SqlNode written = downsample.time().expression();
        ExpressionBinder binder = new ExpressionBinder(scope, "DOWNSAMPLE");
        RexNode time = binder.value(written);
        if (!Set.of(Kind.DATE, Kind.TIMESTAMP, Kind.INSTANT).contains(Kind.of(time.getType()))) {
            throw BindErrors.at(
                    written,
                    ErrorCode.TYPE_MISMATCH,
                    "DOWNSAMPLE takes a date or a timestamp, not " + Types.name(time.getType()));
        }
        Operand.Interval width = BindErrors.placed(
                downsample.width(),
                () -> environment
                        .binding()
                        .constants()
                        .interval(binder.bind(downsample.width()), "the width of a bucket"));
        List<NamedExpression> keys = new ArrayList<>(keys(downsample.per()));
        Map<String, Aggregate> calls = samplings(downsample.function(), keys);
        keys.add(new NamedExpression("bucket", BindErrors.placed(downsample.width(), () -> bucket(width, time))));
        Relation buckets = grouped(input, keys, calls, downsample.position());
        return ordered(
                downsample.fill() == Algebra.Fill.NONE ? buckets : filled(buckets, keys.size() - 1, width, downsample),
                keys.size());
    }

    private Map<String, Aggregate> samplings(String function, List<NamedExpression> keys) {
        if (function.equals("COUNT")) {
            return Map.of("count", new Aggregate(Aggregation.COUNT_ROWS));
        }
        Map<String, Aggregate> calls = new LinkedHashMap<>();
        for (Field field : input.visible()) {
            boolean key = keys.stream().anyMatch(each -> each.value().equals(field.reference()));
            if (!key && Types.isNumber(field.type())) {
                String name = function.toLowerCase(Locale.ROOT) + "_" + field.name();
                if (calls.put(name, Aggregates.call(environment.binding(), function, List.of(field.operand())))
                        != null) {
                    throw twice(name);
                }
            }
        }
        if (calls.isEmpty()) {
            throw ErrorCode.INVALID_ARGUMENT.error(
                    "DOWNSAMPLE USING " + function + " needs a numeric column beside its keys; USING COUNT needs none");
        }
        return calls;
    }

    /**
     * Repeats each bucket up to the next one of its key. A copy's bucket is found from a time near its middle, which a
     * month's length or a change of the clocks cannot move into a neighbour.
     */
    private Relation filled(Relation buckets, int keys, Operand.Interval width, Algebra.Downsample downsample) {
        RexNode bucket = buckets.fields().get(keys).reference();
        SelectBlock block = new SelectBlock(new ColumnScope(environment, buckets), buckets);
        Aggregate lead = new Aggregate(Aggregation.LEAD, bucket, Constant.of(1));
        List<SortTerm> order = List.of(new SortTerm(bucket, false, false));
        RexNode next =
                block.add(new Window(lead, references(buckets, keys), order, Frame.PARTITION), downsample.position());
        block.name(next, "next_bucket");
        block.window();

        long length = Math.max(
                1, part(width.months()) * MONTH_MICROS + part(width.days()) * DAY_MICROS + part(width.micros()));
        RexNode half = Constant.of(length / 2);
        RexNode gap =
                Expressions.call(Scalar.MICROS_BETWEEN, Types.BIGINT, moment(block.resolve(next)), moment(bucket));
        RexNode rounded = Expressions.call(
                Scalar.DIVIDE,
                Types.BIGINT,
                Expressions.call(Scalar.PLUS, Types.BIGINT, gap, half),
                Constant.of(length));
        Projection counted = new Projection(block.rows().plan());
        int copies = counted.column(
                Expressions.call(Form.GREATEST, Types.BIGINT, List.of(rounded, Constant.of(1L))), "buckets");
        RelNode repeated = new Repetition(counted.plan(), copies);

        RexNode copy = Expressions.lastColumn(repeated);
        RexNode distance = Expressions.call(
                Scalar.PLUS,
                Types.BIGINT,
                Expressions.call(Scalar.TIMES, Types.BIGINT, copy, Constant.of(length)),
                half);
        RexNode middle = Expressions.call(Scalar.ADD_MICROS, moment(bucket).getType(), moment(bucket), distance);
        RexNode original = Expressions.test(Form.EQUALS, copy, Constant.of(0L));
        Operand filler = downsample.fill() == Algebra.Fill.ZERO ? Operand.of(Constant.of(0)) : Operand.NULL;
        List<NamedExpression> outputs = new ArrayList<>();
        for (Field field : buckets.fields()) {
            NamedExpression output = NamedExpression.of(field);
            if (outputs.size() >= keys) {
                RexNode other = outputs.size() == keys
                        ? Expressions.cast(bucket(width, middle), field.type())
                        : functions.value(functions.cast(filler, field.type()));
                output = output.with(Expressions.choose(original, field.reference(), other));
            }
            outputs.add(output);
        }
        return new Relation(repeated, buckets.fields()).project(outputs);
    }

    private RexNode bucket(Operand.Interval width, RexNode time) {
        return functions.value(functions.call("TIME_BUCKET", List.of(width, Operand.of(time))));
    }

    private static RexNode moment(RexNode time) {
        return Kind.of(time.getType()) == Kind.DATE ? Expressions.cast(time, Types.TIMESTAMP) : time;
    }

    /** A part of a width that TIME_BUCKET has taken is a constant, unless it waits for a parameter. */
    private static long part(RexNode node) {
        return Constant.is(node) && Constant.value(node) instanceof Number number ? number.longValue() : 0;
    }

    private List<NamedExpression> keys(List<Algebra.Item> per) {
        ExpressionBinder binder = new ExpressionBinder(scope, "PER");
        return Each.map(
                per,
                key -> binder.output(
                        key.expression(),
                        key.expression() instanceof SqlIdentifier name && !name.isStar()
                                ? Syntax.name(name).text()
                                : key.text()));
    }

    private Relation grouped(
            Relation rows, List<NamedExpression> keys, Map<String, Aggregate> calls, Position position) {
        SelectBlock block = new SelectBlock(new ColumnScope(environment, rows), rows);
        List<NamedExpression> outputs = new ArrayList<>(keys);
        calls.forEach((name, call) -> outputs.add(new NamedExpression(name, block.add(call, position))));
        Set<String> names = new HashSet<>();
        for (NamedExpression output : outputs) {
            block.name(output.value(), output.name());
            if (!names.add(output.name())) {
                throw twice(output.name());
            }
        }
        block.group(List.of(Each.map(keys, NamedExpression::value)));
        return block.rows()
                .project(
                        Each.map(outputs, output -> new NamedExpression(output.name(), block.resolve(output.value()))));
    }

    private static Relation ordered(Relation rows, int keys) {
        Relation sorted = rows.sort(Each.map(references(rows, keys), key -> new SortTerm(key, false, false)));
        return new Relation(sorted.plan(), sorted.fields(), sorted.order(), true);
    }

    private static List<RexNode> references(Relation rows, int count) {
        return Each.map(rows.fields().subList(0, count), Field::reference);
    }

    private static MullionException twice(String name) {
        return ErrorCode.DUPLICATE_NAME.error(
                "the result would have two columns named " + name + "; rename the input's first");
    }
}
