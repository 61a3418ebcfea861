package dev.mullion.integration.differential.generate;

import dev.mullion.integration.differential.model.Expression;
import dev.mullion.integration.differential.model.Expression.Column;
import dev.mullion.integration.differential.model.Key;
import dev.mullion.integration.differential.model.Measure;
import dev.mullion.integration.differential.model.Operation;
import dev.mullion.integration.differential.model.Parts;
import dev.mullion.integration.differential.model.Query;
import dev.mullion.integration.differential.model.Relation;
import dev.mullion.integration.differential.model.Sample;
import dev.mullion.integration.differential.model.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Makes whole queries: a table, a join or a set operation, and then a random run of steps. */
public final class Queries {
    private final Dice dice;

    public Queries(Dice dice) {
        this.dice = dice;
    }

    public Query next() {
        return dice.chance(12) ? new Query(algebra(), true) : new Query(sql(), false);
    }

    /** A query in which a source can be sent join keys, the first step of a grouping, or a limit below a window. */
    public Query reducible() {
        Relation rows = switch (dice.between(0, 9)) {
            case 0 -> firstRows();
            case 1 -> perhaps(100, start(1), input -> new Relation.Where(input, subqueryTest(input.columns())));
            case 2 -> perhaps(90, perhaps(30, combine(side(1), side(0)), this::extend), this::group);
            default -> perhaps(65, perhaps(30, perhaps(35, joins(), this::where), this::extend), this::group);
        };
        return new Query(finish(rows), false);
    }

    /** A query over DISTINCT ON, a lateral join or a recursion. */
    public Query nested() {
        Relation rows =
                perhaps(100, perhaps(25, table(), this::where), dice.of(this::firsts, this::lateral, this::walk));
        return new Query(
                finish(perhaps(20, perhaps(25, perhaps(40, rows, this::where), this::extend), this::group)), false);
    }

    private Relation firsts(Relation input) {
        Keys keys = new Keys(dice, input);
        List<Column> chosen = keys.grouping(dice.between(1, 2));
        return chosen.isEmpty() ? input : new Relation.Firsts(input, chosen, keys.untied(keys.order(1)));
    }

    private Relation lateral(Relation left) {
        return new Relation.Lateral(
                left,
                perhaps(
                        85,
                        inner(left.columns()),
                        dice.of(this::limit, this::limit, this::group, this::distinct, this::firsts)),
                dice.chance(50));
    }

    private Relation walk(Relation input) {
        Relation start = limit(input);
        Relation links = perhaps(30, table(), this::where);
        return pair(start.columns(), links.columns())
                .filter(pair -> pair.get(0).type().equals(pair.get(1).type()))
                .<Relation>map(pair -> new Relation.Walk(
                        start,
                        pair.get(0),
                        links,
                        pair.get(1),
                        dice.among(links.columns().stream()
                                .filter(column ->
                                        column.type().equals(pair.get(1).type()))
                                .toList()),
                        dice.chance(50),
                        dice.name("r")))
                .orElse(input);
    }

    private Relation joins() {
        return perhaps(35, join(side(1), side(0)), rows -> dice.chance(50) ? join(rows, table()) : join(table(), rows));
    }

    /** A window, and a limit in its order. */
    private Relation firstRows() {
        Relation rows = new Measures(dice, start(1)).window();
        if (!(rows instanceof Relation.Windowed window)) {
            return rows;
        }
        List<Key> order = new ArrayList<>();
        window.partition().forEach(column -> order.add(new Key(column, dice.chance(35), dice.chance(20))));
        order.addAll(window.order());
        return new Relation.Sorted(
                rows, new Keys(dice, rows).untied(order), Optional.of(dice.between(1, 6)), dice.maybe(30, () -> 2));
    }

    private Relation sql() {
        boolean windowed = dice.chance(68);
        Relation rows = start(2);
        rows = perhaps(windowed ? 25 : 45, rows, this::where);
        rows = perhaps(windowed ? 20 : 70, rows, this::extend);
        rows = perhaps(5, rows, this::limit);
        if (dice.chance(windowed ? 15 : 40)) {
            rows = perhaps(25, group(rows), this::where);
        }
        for (int layer = windowed ? dice.of(1, 1, 1, 1, 1, 1, 1, 2) : 0; layer > 0; layer--) {
            for (int count = hasKey(rows) ? dice.of(1, 1, 1, 2, 2, 3) : 0; count > 0; count--) {
                rows = dice.chance(4) ? top(rows) : new Measures(dice, rows).window();
            }
            rows = perhaps(25, perhaps(15, rows, Relation.Derived::new), this::where);
        }
        rows = perhaps(windowed ? 10 : 5, rows, this::group);
        rows = perhaps(windowed ? 15 : 40, rows, this::extend);
        rows = perhaps(5, rows, this::distinct);
        if (dice.chance(4)) {
            rows = join(rows, table());
        }
        return finish(rows);
    }

    private Relation algebra() {
        Relation rows = perhaps(20, perhaps(30, table(), this::where), this::extend);
        for (int count = dice.of(1, 1, 2); count > 0; count--) {
            rows = perhaps(25, dice.chance(20) ? top(rows) : new Measures(dice, rows).rolling(), this::where);
        }
        return finish(rows);
    }

    /** Keeps what was computed and a few other columns, after a sort or none. */
    private Relation finish(Relation input) {
        Relation rows = perhaps(30, input, dice.chance(60) ? this::limit : this::sort);
        List<Column> others = dice.some(dice.between(1, 2), rows.columns());
        List<Column> shown = rows.columns().stream()
                .filter(column ->
                        !column.name().contains("_") || column.name().endsWith("_id") || others.contains(column))
                .toList();
        return new Relation.Chosen(rows, shown, false);
    }

    private Relation start(int depth) {
        if (depth == 0 || dice.chance(depth == 2 ? 72 : 90)) {
            return table();
        }
        return dice.chance(70) ? join(side(depth - 1), side(0)) : combine(side(depth - 1), side(0));
    }

    private Relation side(int depth) {
        Relation rows = perhaps(12, perhaps(15, start(depth), this::where), this::extend);
        return switch (dice.between(0, 24)) {
            case 0 -> group(rows);
            case 1 -> new Measures(dice, rows).window();
            case 2 -> limit(rows);
            case 3 -> distinct(rows);
            default -> rows;
        };
    }

    private Relation table() {
        return new Relation.Stored(
                dice.isTyped() && dice.chance(90)
                        ? Sample.TYPED
                        : dice.chance(4) ? Sample.VACANT : dice.chance(68) ? Sample.FACTS : Sample.OTHERS,
                dice.name("t"));
    }

    private Relation join(Relation left, Relation right) {
        Expression condition = link(left.columns(), right.columns());
        if (dice.chance(30)) {
            List<Column> both = Stream.concat(left.columns().stream(), right.columns().stream())
                    .toList();
            condition = Formulas.test(dice.chance(85) ? Operation.AND : Operation.OR, condition, condition(both));
        }
        return new Relation.Joined(left, dice.of(Relation.Pairing.values()), right, condition);
    }

    /** A comparison of a column of each side, most often an equality. */
    private Expression link(List<Column> left, List<Column> right) {
        Operation comparison = dice.chance(75)
                ? Operation.EQUAL
                : dice.chance(40) ? Operation.NOT_DISTINCT : dice.among(Operation.COMPARISONS);
        return pair(left, right)
                .map(pair -> Formulas.test(comparison, pair.get(0), pair.get(1)))
                .orElseGet(() -> new Formulas(dice, right).condition(0));
    }

    private Optional<List<Column>> pair(List<Column> left, List<Column> right) {
        List<List<Column>> pairs = new ArrayList<>();
        boolean alike = dice.chance(60);
        for (Column first : Formulas.usable(left)) {
            for (Column second : Formulas.usable(right)) {
                if (alike
                        ? first.type().equals(second.type()) && field(first).equals(field(second))
                        : first.type().mixesWith(second.type())) {
                    pairs.add(List.of(first, second));
                }
            }
        }
        return dice.some(1, pairs).stream().findFirst();
    }

    private static String field(Column column) {
        return column.name().substring(column.name().indexOf('_') + 1);
    }

    private Relation combine(Relation left, Relation right) {
        List<Relation.Aligned> aligned = Stream.generate(() -> pair(left.columns(), right.columns()))
                .limit(dice.between(1, 3))
                .flatMap(Optional::stream)
                .map(pair -> new Relation.Aligned(dice.name("u"), pair.get(0), pair.get(1)))
                .toList();
        return aligned.isEmpty()
                ? left
                : new Relation.Combined(left, dice.of(Relation.Combination.values()), dice.chance(50), right, aligned);
    }

    private Relation where(Relation input) {
        Formulas formulas = new Formulas(dice, input.columns());
        List<Column> telling = new ArrayList<>(computed(input));
        Parts.within(input)
                .filter(Relation.Windowed.class::isInstance)
                .flatMap(window -> ((Relation.Windowed) window).partition().stream())
                .filter(input.columns()::contains)
                .forEach(telling::add);
        Expression condition =
                telling.isEmpty() || dice.chance(25) ? condition(input.columns()) : formulas.about(dice.among(telling));
        if (dice.chance(20)) {
            condition = Formulas.test(Operation.AND, condition, formulas.condition(0));
        }
        return new Relation.Where(input, condition);
    }

    private Expression condition(List<Column> columns) {
        Formulas formulas = new Formulas(dice, columns);
        if (dice.chance(80)) {
            return formulas.condition(2);
        }
        Expression test = subqueryTest(columns);
        return dice.chance(20) ? Formulas.test(Operation.OR, test, formulas.condition(0)) : test;
    }

    private Expression subqueryTest(List<Column> outer) {
        if (dice.chance(25)) {
            return new Formulas(dice, outer).about(single(outer));
        }
        Relation rows = inner(outer);
        Optional<List<Column>> pair = pair(outer, rows.columns());
        if (pair.isEmpty() || dice.chance(40)) {
            Expression exists = new Expression.Exists(rows);
            return dice.chance(50) ? exists : Formulas.test(Operation.NOT, exists);
        }
        boolean all = dice.chance(45);
        Operation comparison =
                dice.chance(30) ? dice.among(Operation.COMPARISONS) : all ? Operation.UNEQUAL : Operation.EQUAL;
        return new Expression.Quantified(
                pair.get().get(0), comparison, all, rows, pair.get().get(1));
    }

    private Expression single(List<Column> outer) {
        Relation rows = inner(outer);
        if (dice.chance(65)) {
            Measure measure = Stream.generate(() -> new Measures(dice, rows).aggregate(false))
                    .filter(each -> !each.type().equals(Type.ESTIMATE))
                    .findFirst()
                    .orElseThrow();
            List<Relation.Aggregated> only = List.of(new Relation.Aggregated(dice.name("a"), measure));
            Relation total = new Relation.Grouped(rows, List.of(), Relation.Sets.ONE, only, Optional.empty());
            return new Expression.Single(total, total.columns().get(0));
        }
        Keys keys = new Keys(dice, rows);
        Relation first = new Relation.Sorted(rows, keys.untied(keys.order(1)), Optional.of(1), Optional.empty());
        return new Expression.Single(dice.chance(60) ? first : rows, dice.among(rows.columns()));
    }

    /** The rows of a subquery, which mostly depend on the outer row. */
    private Relation inner(List<Column> outer) {
        Relation rows = perhaps(35, table(), this::where);
        return dice.chance(65) ? new Relation.Where(rows, link(outer, rows.columns())) : rows;
    }

    private Relation extend(Relation input) {
        List<Column> computed = computed(input);
        Formulas formulas = new Formulas(dice, computed.isEmpty() || dice.chance(50) ? input.columns() : computed);
        Expression value = switch (dice.between(0, 24)) {
            case 0, 1 -> single(input.columns());
            case 2 -> subqueryTest(input.columns());
            case 3 -> formulas.estimate();
            case 4 -> formulas.any(0);
            default -> formulas.any(dice.of(1, 1, 2, 2, 3));
        };
        return new Relation.Extended(input, dice.name("e"), value);
    }

    private Relation group(Relation input) {
        List<Column> keys = new Keys(dice, input).grouping(dice.of(0, 1, 1, 1, 2, 2));
        Relation.Sets sets = keys.isEmpty() || dice.chance(70)
                ? Relation.Sets.ONE
                : dice.of(Relation.Sets.ROLLUP, Relation.Sets.CUBE, Relation.Sets.EACH_ALONE);
        Measures measures = new Measures(dice, input);
        List<Relation.Aggregated> aggregates = Stream.generate(
                        () -> new Relation.Aggregated(dice.name("a"), measures.aggregate(false)))
                .limit(dice.between(1, 3))
                .toList();
        return new Relation.Grouped(
                input, keys, sets, aggregates, dice.maybe(sets == Relation.Sets.ONE ? 0 : 70, () -> dice.name("k")));
    }

    private Relation distinct(Relation input) {
        List<Column> columns = Stream.concat(computed(input).stream(), new Keys(dice, input).grouping(2).stream())
                .distinct()
                .toList();
        return columns.isEmpty() ? input : new Relation.Chosen(input, columns, true);
    }

    private Relation top(Relation input) {
        Keys keys = new Keys(dice, input);
        return new Relation.Top(input, dice.between(1, 3), keys.partition(), keys.untied(keys.order(1)));
    }

    private Relation sort(Relation input) {
        Keys keys = new Keys(dice, input);
        return new Relation.Sorted(
                input, keys.untied(keys.order(dice.between(1, 2))), Optional.empty(), dice.maybe(10, () -> 2));
    }

    private Relation limit(Relation input) {
        Keys keys = new Keys(dice, input);
        return new Relation.Sorted(
                input,
                keys.untied(keys.order(dice.between(1, 2))),
                Optional.of(dice.of(0, 1, 3, 5, 5, 8, 8, 100)),
                dice.maybe(30, () -> dice.between(0, 3)));
    }

    private static List<Column> computed(Relation input) {
        return Formulas.usable(input.columns()).stream()
                .filter(column -> !column.name().contains("_"))
                .toList();
    }

    /** A step needs a column to work on, which a relation of estimates alone does not have. */
    private static boolean hasKey(Relation input) {
        return !Formulas.usable(input.columns()).isEmpty();
    }

    private Relation perhaps(int percent, Relation input, UnaryOperator<Relation> step) {
        return dice.chance(percent) && hasKey(input) ? step.apply(input) : input;
    }
}
