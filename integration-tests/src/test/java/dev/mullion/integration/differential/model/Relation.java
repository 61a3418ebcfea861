package dev.mullion.integration.differential.model;

import dev.mullion.integration.differential.model.Expression.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A bag of rows. */
public sealed interface Relation {
    List<Column> columns();

    /** A step with one input, whose columns it keeps unless it says otherwise. */
    sealed interface Step extends Relation {
        Relation input();

        @Override
        default List<Column> columns() {
            return input().columns();
        }
    }

    /** A table, each of whose columns is named {@code alias_column}. */
    record Stored(Sample table, String alias) implements Relation {
        @Override
        public List<Column> columns() {
            return table.fields().stream()
                    .map(field -> new Column(alias + "_" + field.name(), field.type()))
                    .toList();
        }
    }

    record Where(Relation input, Expression condition) implements Step {}

    /** Adds a column. */
    record Extended(Relation input, String name, Expression value) implements Step {
        @Override
        public List<Column> columns() {
            return both(input.columns(), List.of(new Column(name, value.type())));
        }
    }

    /** Adds a window function's column. With {@code named}, its window is written in a WINDOW clause. */
    record Windowed(
            Relation input,
            String name,
            Measure measure,
            List<Column> partition,
            List<Key> order,
            Optional<Frame> frame,
            boolean named)
            implements Step {
        @Override
        public List<Column> columns() {
            return both(input.columns(), List.of(new Column(name, measure.type())));
        }
    }

    /** The first rows of each partition. */
    record Top(Relation input, int count, List<Column> partition, List<Key> order) implements Step {}

    /** The first row for each value of the keys, written with DISTINCT ON. */
    record Firsts(Relation input, List<Column> keys, List<Key> order) implements Step {}

    /** Each row with those of a subquery that may read it; with {@code keepsAll}, with NULLs if there are none. */
    record Lateral(Relation left, Relation right, boolean keepsAll) implements Relation {
        @Override
        public List<Column> columns() {
            return both(left.columns(), right.columns());
        }
    }

    /** A recursion of two steps from the values of a column, each from a link's {@code from} to its {@code to}. The three have one type. */
    record Walk(Relation start, Column first, Relation links, Column from, Column to, boolean all, String name)
            implements Relation {
        public static final int STEPS = 2;

        @Override
        public List<Column> columns() {
            return List.of(new Column(name + "node", first.type()), new Column(name + "depth", Type.INTEGER));
        }

        public Expression link() {
            return Expression.Call.of(Operation.EQUAL, Type.BOOLEAN, columns().get(0), from);
        }
    }

    /** Gives the keys, the aggregates, and under {@code mask} the GROUPING of all the keys. */
    record Grouped(Relation input, List<Column> keys, Sets sets, List<Aggregated> aggregates, Optional<String> mask)
            implements Step {
        @Override
        public List<Column> columns() {
            List<Column> columns = new ArrayList<>(keys);
            aggregates.forEach(
                    each -> columns.add(new Column(each.name(), each.measure().type())));
            mask.ifPresent(name -> columns.add(new Column(name, Type.INTEGER)));
            return columns;
        }
    }

    record Aggregated(String name, Measure measure) {}

    /** The grouping sets that a list of keys stands for. */
    enum Sets {
        ONE,
        ROLLUP,
        CUBE,
        EACH_ALONE
    }

    record Chosen(Relation input, List<Column> columns, boolean distinct) implements Step {}

    record Sorted(Relation input, List<Key> order, Optional<Integer> limit, Optional<Integer> offset) implements Step {}

    /** The same rows, written as a derived table. */
    record Derived(Relation input) implements Step {}

    record Joined(Relation left, Pairing pairing, Relation right, Expression condition) implements Relation {
        @Override
        public List<Column> columns() {
            return both(left.columns(), right.columns());
        }
    }

    enum Pairing {
        INNER,
        LEFT,
        RIGHT,
        FULL,
        /** Written as a CROSS JOIN with the condition in WHERE. */
        CROSS
    }

    record Combined(Relation left, Combination combination, boolean all, Relation right, List<Aligned> aligned)
            implements Relation {
        @Override
        public List<Column> columns() {
            return aligned.stream().map(Aligned::column).toList();
        }
    }

    enum Combination {
        UNION,
        INTERSECT,
        EXCEPT
    }

    /** A column of a set operation, and what each side gives for it. */
    record Aligned(String name, Column left, Column right) {
        public Column column() {
            return new Column(name, left.type().with(right.type()));
        }
    }

    private static List<Column> both(List<Column> first, List<Column> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
