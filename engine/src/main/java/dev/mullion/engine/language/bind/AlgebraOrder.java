package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.language.function.Functions;
import dev.mullion.engine.language.parse.Algebra;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Frame;
import dev.mullion.plan.InlineRows;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Series;
import dev.mullion.plan.SortKey;
import dev.mullion.plan.WindowCall;
import dev.mullion.plan.Windowing;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;

/**
 * Binds one of the algebra's operators that put rows in order: SORT, TOP, WINDOW and ROLLING.
 *
 * <p>Over inline tables, tied rows stay in the order they came in, and a window's rows come out in PER and then SORT
 * order, so that a script always prints the same. Over a source that would cost a sort that nobody asked for.
 */
final class AlgebraOrder {
    /** The functions that give tied rows one value, so that their ties must not be broken. */
    private static final Set<Aggregation> OF_PEERS =
            Set.of(Aggregation.RANK, Aggregation.DENSE_RANK, Aggregation.PERCENT_RANK, Aggregation.CUME_DIST);

    private final ColumnScope scope;
    private final Relation input;
    private final boolean inline;

    AlgebraOrder(Environment environment, Relation input) {
        this.scope = new ColumnScope(environment, input);
        this.input = input;
        this.inline = isInline(input.plan());
    }

    /** Whether all the plan's rows come from the script itself: from inline tables and generators. */
    static boolean isInline(RelNode plan) {
        Set<RelNode> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<RelNode> waiting = new ArrayDeque<>(List.of(plan));
        while (!waiting.isEmpty()) {
            RelNode node = waiting.pop();
            if (node.getInputs().isEmpty() && !(node instanceof InlineRows) && !(node instanceof Series)) {
                return false;
            }
            node.getInputs().stream().filter(seen::add).forEach(waiting::add);
        }
        return true;
    }

    Relation sort(List<Algebra.Key> keys) {
        return input.sort(withTies(terms(keys)));
    }

    Relation top(Algebra.Top top) {
        long count = new ExpressionBinder(new ColumnScope(scope.environment(), List.of()), "TOP").count(top.count());
        return first(count, withTies(terms(top.sort())), top.per(), keys(top.sort(), top.per()));
    }

    /** The last so many rows of each partition, or all of them. */
    Relation last(Optional<Long> count, List<Algebra.Key> sort, List<Algebra.Item> per) {
        List<SortTerm> backwards = Each.map(withTies(terms(sort)), SortTerm::reversed);
        return count.map(rows -> first(rows, backwards, per, " from the end of" + keys(sort, per)))
                .orElse(input);
    }

    private Relation first(long count, List<SortTerm> terms, List<Algebra.Item> per, String keys) {
        if (per.isEmpty()) {
            return input.sort(terms).limit(0, OptionalLong.of(count));
        }
        Relation numbered = append(
                new Aggregate(Aggregation.ROW_NUMBER),
                false,
                Frame.PARTITION,
                terms,
                per,
                "row_number",
                "WINDOW ROW_NUMBER()" + keys);
        RexNode number = Expressions.column(numbered.plan(), numbered.width() - 1);
        return numbered.filter(Expressions.test(Form.LESS_OR_EQUAL, number, Constant.of(count)))
                .withFields(input.fields());
    }

    Relation window(Algebra.Window window) {
        SqlCall node = (SqlCall) window.call().expression();
        CallSyntax call = CallSyntax.read(node);
        Aggregate function = BindErrors.placed(node, () -> AggregateBinder.alone(binder("WINDOW's function"), call));
        boolean ignoreNulls = call.nulls().equals(Optional.of(SqlKind.IGNORE_NULLS));
        return append(
                function,
                ignoreNulls,
                Frame.PARTITION,
                false,
                window.over(),
                "WINDOW " + window.call().text());
    }

    Relation rolling(Algebra.Rolling rolling) {
        CallSyntax call = CallSyntax.read(rolling.call());
        Aggregate written =
                BindErrors.placed(rolling.call(), () -> AggregateBinder.alone(binder("ROLLING's aggregate"), call));
        if (written.function() == Aggregation.COUNT && written.distinct()) {
            throw BindErrors.at(
                    rolling.call(),
                    ErrorCode.INVALID_WINDOW,
                    "ROLLING COUNT counts the frame's rows, so it does not take DISTINCT");
        }
        if (written.function().isExponential() && rolling.rows().isPresent()) {
            throw BindErrors.at(
                    rolling.call(),
                    ErrorCode.INVALID_WINDOW,
                    call.upperName()
                            + " weighs every row so far, so it takes OVER ALL ROWS; alpha sets how fast old rows fade");
        }
        Aggregate function = FiniteInput.inWindow(
                meaning(call.upperName(), written),
                call,
                written.function().isSpread(),
                scope.environment().binding());
        Frame frame = rolling.rows().map(rows -> Frame.trailing(rows - 1)).orElseGet(Frame::cumulative);
        String size = rolling.rows().map(String::valueOf).orElse("ALL") + (rolling.full() ? " ROWS FULL" : " ROWS");
        return append(
                function,
                false,
                frame,
                rolling.full(),
                rolling.over(),
                "ROLLING " + rolling.callText() + " OVER " + size);
    }

    /** In ROLLING, COUNT counts rows, and the plain names of the spreads mean their population forms. */
    private static Aggregate meaning(String name, Aggregate written) {
        if (written.function() == Aggregation.COUNT) {
            return new Aggregate(Aggregation.COUNT_ROWS);
        }
        Aggregation function = Map.of("VARIANCE", Aggregation.VAR_POP, "STDDEV", Aggregation.STDDEV_POP)
                .getOrDefault(name, written.function());
        return new Aggregate(function, written.arguments(), written.distinct(), written.order());
    }

    private Relation append(
            Aggregate function, boolean ignoreNulls, Frame frame, boolean full, Algebra.Over over, String heading) {
        List<Field> fields = new ArrayList<>(DocumentPaths.makeRoom(over.name(), input));
        String name = over.name().name().text();
        String label = heading + keys(over.sort(), over.per()) + " AS " + name;
        Relation appended = append(function, ignoreNulls, frame, terms(over.sort()), over.per(), name, label);
        fields.add(appended.fields().get(input.fields().size()));
        return (full ? onlyFull(appended) : appended).withFields(fields);
    }

    /** Counts each frame in the very same window, so that both see tied rows in one order, and drops the short ones. */
    private static Relation onlyFull(Relation appended) {
        RelNode plan = appended.plan();
        WindowCall call = ((Windowing) (plan instanceof Windowing ? plan : plan.getInput(0))).call();
        RelNode counted = new Windowing(
                plan,
                WindowCall.plain(
                        Aggregation.COUNT_ROWS, List.of(), call.partition(), call.order(), call.frame(), "frame_rows"));
        RexNode full = Expressions.test(
                Form.EQUALS,
                Expressions.column(counted, appended.width()),
                Constant.of(call.frame().width().orElseThrow()));
        return new Relation(counted, appended.fields(), appended.order(), appended.implied()).filter(full);
    }

    /** The input with the window's result as its last field, and as its plan's last column. */
    private Relation append(
            Aggregate function,
            boolean ignoreNulls,
            Frame frame,
            List<SortTerm> terms,
            List<Algebra.Item> per,
            String name,
            String label) {
        Projection projection = new Projection(input.plan());
        List<SortTerm> parts = Each.map(per, key -> new SortTerm(binder("PER").value(key.expression()), false, false));
        WindowCall call = new WindowCall(
                function.function(),
                function.planArguments(projection::reference),
                function.distinct(),
                ignoreNulls,
                parts.stream()
                        .map(key -> projection.column(key.value()))
                        .distinct()
                        .toList(),
                SortTerm.keys(OF_PEERS.contains(function.function()) ? terms : withTies(terms), projection::column),
                frame,
                name,
                label.replaceAll("\\s*\\R\\s*", " "));
        List<SortTerm> due = Each.concat(parts, withTies(terms));
        List<SortKey> order = inline ? SortTerm.keys(due, projection::column) : List.of();
        if (!per.isEmpty() && mayBeEndless(input.plan())) {
            // The second partition would never come.
            order = input.order();
        }
        RelNode windowed = new Windowing(projection.plan(), call);
        Projection finished = new Projection(windowed);
        RexNode result = function.finish(Expressions.lastColumn(windowed));
        List<Field> fields = new ArrayList<>(input.fields());
        fields.add(new Field(name, finished.column(result, name), result.getType()));
        return new Relation(finished.plan(), fields, order, inline);
    }

    private static boolean mayBeEndless(RelNode plan) {
        if (plan instanceof Series series) {
            return series.isEndless();
        }
        boolean limited = plan instanceof Ordering ordering && ordering.limit().isPresent();
        return !limited && plan.getInputs().size() == 1 && mayBeEndless(plan.getInput(0));
    }

    private List<SortTerm> terms(List<Algebra.Key> keys) {
        return Each.map(
                keys,
                key -> new SortTerm(
                        Functions.ordered(binder("SORT").value(key.expression()), "SORT"),
                        key.descending(),
                        key.nullsFirst()));
    }

    private List<SortTerm> withTies(List<SortTerm> terms) {
        if (!inline) {
            return terms;
        }
        return Each.concat(terms, input.orderTerms());
    }

    /** The SORT and PER parts of a label. */
    private static String keys(List<Algebra.Key> sort, List<Algebra.Item> per) {
        String sorted = sort.stream()
                .map(key -> key.text() + (key.descending() ? "↓" : "↑") + (key.nullsFirst() ? " NULLS FIRST" : ""))
                .collect(Collectors.joining(", ", " SORT ", ""));
        return per.isEmpty()
                ? sorted
                : sorted + per.stream().map(Algebra.Item::text).collect(Collectors.joining(", ", " PER ", ""));
    }

    private ExpressionBinder binder(String place) {
        return new ExpressionBinder(scope, place);
    }
}
