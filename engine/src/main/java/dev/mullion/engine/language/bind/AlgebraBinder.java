package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.language.bind.ExpressionPlace.Allows;
import dev.mullion.engine.language.function.Functions;
import dev.mullion.engine.language.parse.Algebra;
import dev.mullion.engine.language.parse.Syntax;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.InlineRows;
import dev.mullion.plan.Plans;
import dev.mullion.plan.SortKey;
import dev.mullion.plan.type.Types;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.sql.SqlIdentifier;
import org.jspecify.annotations.Nullable;

/** Binds the algebra, each operator over the relation of its input. */
record AlgebraBinder(Environment environment) {
    Relation bind(Algebra algebra) {
        return BindErrors.placed(algebra.position(), () -> dispatch(algebra));
    }

    private Relation dispatch(Algebra algebra) {
        if (algebra instanceof Algebra.Reference reference) {
            Relation rows = TableBinder.named(reference.name(), environment);
            environment.binding().wantsAll(rows.fields());
            return rows;
        }
        environment.binding().size().addRelation();
        if (algebra instanceof Algebra.Table table) {
            return inline(table);
        }
        if (algebra instanceof Algebra.Filter filter) {
            Relation input = bind(filter.input());
            return input.filter(binder(input, "a filter").filter(filter.condition()));
        }
        if (algebra instanceof Algebra.Project project) {
            return project(project.items(), bind(project.input()));
        }
        if (algebra instanceof Algebra.Rename rename) {
            return rename(rename, bind(rename.input()));
        }
        if (algebra instanceof Algebra.Sort sort) {
            return new AlgebraOrder(environment, bind(sort.input())).sort(sort.keys());
        }
        if (algebra instanceof Algebra.Limit limit) {
            return limit(limit, bind(limit.input()));
        }
        if (algebra instanceof Algebra.Group group) {
            return group(group.items(), bind(group.input()));
        }
        if (algebra instanceof Algebra.Distinct distinct) {
            return bind(distinct.input()).distinct();
        }
        if (algebra instanceof Algebra.Unnest unnest) {
            return unnest(unnest, bind(unnest.input()));
        }
        if (algebra instanceof Algebra.Join join) {
            return join(join, bind(join.left()), bind(join.right()));
        }
        if (algebra instanceof Algebra.SetOperation set) {
            return setOperation(set);
        }
        if (algebra instanceof Algebra.Top top) {
            return new AlgebraOrder(environment, bind(top.input())).top(top);
        }
        if (algebra instanceof Algebra.Window window) {
            return new AlgebraOrder(environment, bind(window.input())).window(window);
        }
        if (algebra instanceof Algebra.Summary summary) {
            return new AlgebraSummaries(environment, bind(summary.input())).summary(summary);
        }
        if (algebra instanceof Algebra.Downsample downsample) {
            return new AlgebraSummaries(environment, bind(downsample.input())).downsample(downsample);
        }
        if (algebra instanceof Algebra.Generator generator) {
            return new GeneratorBinder(environment).bind(generator.call());
        }
        Algebra.Rolling rolling = (Algebra.Rolling) algebra;
        return new AlgebraOrder(environment, bind(rolling.input())).rolling(rolling);
    }

    /** A last column, which no field names, numbers the rows, so that they can be kept in their written order. */
    private Relation inline(Algebra.Table table) {
        int width = table.columns().size();
        PlanSize.checkColumns(width);
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (List<@Nullable Object> written : table.rows()) {
            List<@Nullable Object> row = new ArrayList<>(written);
            row.add(rows.size() + 1);
            rows.add(row);
        }
        RelDataType type = Plans.rowType(
                Each.concat(table.columns(), List.of("ordinal")), Each.concat(table.types(), List.of(Types.INTEGER)));
        RelNode plan = new InlineRows(environment.binding().cluster(), table.name(), type, rows);
        return new Relation(plan, Relation.of(plan, table.columns()).fields(), List.of(SortKey.ascending(width)), true);
    }

    /** A column that is only chosen still answers to its relation's name, as a later ON may need. */
    private Relation project(List<Algebra.Item> items, Relation input) {
        ExpressionBinder binder = binder(input, "a projection");
        List<NamedExpression> outputs = new ArrayList<>();
        List<List<String>> qualifiers = new ArrayList<>();
        for (Algebra.Item item : items) {
            for (NamedExpression output : outputs(item, binder)) {
                outputs.add(output);
                qualifiers.add(item.name().isPresent() ? List.of() : qualifier(output, input));
            }
            PlanSize.checkColumns(outputs.size());
        }
        Relation projected = input.project(outputs);
        return projected.withFields(Each.index(
                outputs.size(), index -> projected.fields().get(index).qualified(qualifiers.get(index))));
    }

    private static List<String> qualifier(NamedExpression output, Relation input) {
        return input.fields().stream()
                .filter(field -> output.value() instanceof RexInputRef column && column.getIndex() == field.column())
                .map(Field::qualifier)
                .filter(qualifier -> !qualifier.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    private static List<NamedExpression> outputs(Algebra.Item item, ExpressionBinder binder) {
        if (item.name().isPresent()) {
            return List.of(
                    binder.output(item.expression(), item.name().get().name().text()));
        }
        if (!(item.expression() instanceof SqlIdentifier name)) {
            return List.of(binder.output(item.expression(), item.text()));
        }
        return name.isStar()
                ? BindErrors.placed(name, () -> binder.scope().expand(name))
                : List.of(binder.output(name, Syntax.name(name).text()));
    }

    /** The columns are renamed all at once, so two may swap names. */
    private Relation rename(Algebra.Rename rename, Relation input) {
        Map<Field, Algebra.Word> names = new HashMap<>();
        for (Algebra.Renaming renaming : rename.columns()) {
            if (names.put(field(renaming.from(), input), renaming.to()) != null) {
                throw ErrorCode.DUPLICATE_NAME.error(
                        renaming.from().name() + " is renamed twice",
                        renaming.from().position());
            }
        }
        List<String> taken = new ArrayList<>(input.visible().stream()
                .filter(field -> !names.containsKey(field))
                .map(Field::name)
                .toList());
        for (Algebra.Renaming renaming : rename.columns()) {
            requireNew(renaming.to(), taken);
            taken.add(renaming.to().name().text());
        }
        Relation renamed = input.withFields(Each.map(
                input.fields(),
                field -> Optional.ofNullable(names.get(field))
                        .map(word -> field.named(word.name().text()))
                        .orElse(field)));
        return rename.relation().map(name -> renamed.as(List.of(name.text()))).orElse(renamed);
    }

    static void requireNew(Algebra.Word word, List<String> taken) {
        List<String> clashes = word.name().matches(taken, name -> name);
        if (!clashes.isEmpty()) {
            throw ErrorCode.DUPLICATE_NAME.error(
                    "the input already has a column named " + clashes.get(0) + "; choose another name",
                    word.position());
        }
    }

    private Relation limit(Algebra.Limit limit, Relation input) {
        ExpressionBinder binder = new ExpressionBinder(new ColumnScope(environment, List.of()), "LIMIT");
        return input.limit(limit.offset().map(binder::count).orElse(0L), OptionalLong.of(binder.count(limit.count())));
    }

    private Relation group(List<Algebra.Item> items, Relation input) {
        ColumnScope scope = new ColumnScope(environment, input);
        SelectBlock block = new SelectBlock(scope, input);
        ExpressionBinder binder =
                new ExpressionBinder(scope, ExpressionPlace.of("a grouping", Allows.AGGREGATES, block));
        List<NamedExpression> outputs =
                items.stream().flatMap(item -> outputs(item, binder).stream()).toList();
        outputs.forEach(output -> block.name(output.value(), output.name()));
        // A constant beside aggregates is a label: as a key it would take away the one row of an empty input.
        block.group(List.of(outputs.stream()
                .map(NamedExpression::value)
                .filter(value -> !block.readsAggregate(value) && !(Constant.is(value) && block.hasAggregates()))
                .toList()));
        return block.rows()
                .project(Each.map(
                        outputs,
                        output -> new NamedExpression(output.name(), block.resolve(output.value()))
                                .from(output.document().map(DocumentField::listed))));
    }

    private Relation unnest(Algebra.Unnest unnest, Relation input) {
        List<Name> path = Each.map(unnest.path(), Algebra.Word::name);
        Algebra.Word last = unnest.path().get(path.size() - 1);
        NamedExpression array = new ColumnScope(environment, input).array(path, last.position());
        Unnest rows = BindErrors.placed(last.position(), () -> Unnest.of(environment.binding(), input, array, false));
        RelNode plan = rows.plan();
        int position = rows.position().column();
        // The elements take the place of a column; those of a nested array come last, under the array's name.
        Optional<Field> column = Each.first(
                input.visible(),
                field -> field.name().equals(array.name()) && field.reference().equals(array.value()));
        List<Field> fields = new ArrayList<>(column.isPresent() ? input.fields() : DocumentPaths.makeRoom(last, input));
        if (column.isPresent()) {
            fields.set(
                    fields.indexOf(column.get()),
                    rows.element().qualified(column.get().qualifier()));
        } else {
            fields.add(rows.element());
        }
        if (unnest.ordinality().isPresent()) {
            Algebra.Word word = unnest.ordinality().get();
            fields = new ArrayList<>(DocumentPaths.makeRoom(word, new Relation(plan, fields)));
            fields.add(rows.position().named(word.name().text()));
        }
        if (input.order().isEmpty() || !AlgebraOrder.isInline(input.plan())) {
            return new Relation(plan, fields);
        }
        List<SortKey> order = new ArrayList<>(input.order());
        order.add(SortKey.ascending(position));
        return new Relation(plan, fields, order, true);
    }

    private Relation join(Algebra.Join join, Relation left, Relation right) {
        JoinRelType type = switch (join.kind()) {
            case INNER, CROSS -> JoinRelType.INNER;
            case LEFT -> JoinRelType.LEFT;
            case RIGHT -> JoinRelType.RIGHT;
            case FULL -> JoinRelType.FULL;
            case SEMI -> JoinRelType.SEMI;
            case ANTI -> JoinRelType.ANTI;
        };
        if (join.kind() == Algebra.JoinKind.CROSS) {
            return JoinBinder.cross(left, right);
        }
        return join.condition()
                .map(condition -> JoinBinder.on(environment, left, right, type, condition))
                .orElseGet(() -> JoinBinder.natural(environment, left, right, type));
    }

    private Relation setOperation(Algebra.SetOperation set) {
        Functions functions = environment.functions();
        return switch (set.kind()) {
            case UNION -> SetOperations.union(functions, chain(set), false);
            case UNION_ALL -> SetOperations.union(functions, chain(set), true);
            case INTERSECT -> SetOperations.intersect(functions, bind(set.left()), bind(set.right()), false);
            case EXCEPT -> SetOperations.except(functions, bind(set.left()), bind(set.right()), false);
        };
    }

    /** The inputs of a run of one kind of union, which become one operator. */
    private List<Relation> chain(Algebra.SetOperation last) {
        Deque<Algebra> inputs = new ArrayDeque<>();
        Algebra first = last;
        while (first instanceof Algebra.SetOperation set && set.kind() == last.kind()) {
            inputs.addFirst(set.right());
            first = set.left();
        }
        inputs.addFirst(first);
        return Each.map(inputs, this::bind);
    }

    private Field field(Algebra.Word word, Relation input) {
        return BindErrors.placed(word.position(), () -> new ColumnScope(environment, input).field(word.name()));
    }

    private ExpressionBinder binder(Relation input, String place) {
        return new ExpressionBinder(new ColumnScope(environment, input), place);
    }
}
