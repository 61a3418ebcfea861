package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.language.bind.ExpressionPlace.Allows;
import dev.mullion.engine.language.parse.Extension;
import dev.mullion.engine.language.parse.Syntax;
import dev.mullion.plan.Constant;
import dev.mullion.plan.DistinctOn;
import dev.mullion.plan.Each;
import dev.mullion.plan.SortKey;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.SqlWindow;

/** Binds one SELECT, with the ORDER BY that follows it. */
final class SelectBinder {
    private final SqlSelect select;
    private final ColumnScope scope;
    private final SelectBlock block;
    private final Relation input;
    private final List<SqlWindow> windows;

    private SelectBinder(SqlSelect select, ColumnScope scope, Relation input) {
        this.select = select;
        this.scope = scope;
        this.input = input;
        this.block = new SelectBlock(scope, input);
        this.windows = Each.map(select.getWindowList(), SqlWindow.class::cast);
    }

    static Relation bind(SqlSelect select, List<SqlNode> order, Environment environment) {
        if (select.isKeywordPresent(SqlSelectKeyword.STREAM)) {
            throw BindErrors.unsupported(select, "SELECT STREAM");
        }
        Relation input =
                Syntax.from(select).map(new FromBinder(environment)::bind).orElseGet(environment.binding()::oneRow);
        ColumnScope scope = new ColumnScope(environment, input);
        SqlNode where = select.getWhere();
        if (where != null) {
            input = input.filter(new ExpressionBinder(scope, "WHERE").filter(where));
        }
        return new SelectBinder(select, scope, input).bind(order);
    }

    private Relation bind(List<SqlNode> order) {
        Optional<Extension.DistinctKeys> distinctOn = select.getSelectList().stream()
                .findFirst()
                .flatMap(first -> Syntax.extension(first, Extension.DistinctKeys.class));
        SelectList written = SelectList.bind(
                select.getSelectList().stream()
                        .skip(distinctOn.isPresent() ? 1 : 0)
                        .toList(),
                binder("the select list", Allows.AGGREGATES_AND_WINDOWS, List.of()));
        Optional<List<List<RexNode>>> first = groupingSets(written);
        SelectList apart = first.map(written::withKeysApart).orElse(written);
        Optional<List<List<RexNode>>> sets = apart.equals(written) ? first : groupingSets(apart);
        SelectList list = sets.map(apart::groupedBy).orElse(written);
        List<NamedExpression> items = list.items();
        items.forEach(item -> block.name(item.value(), item.name()));
        new WindowBinder(binder("a window", Allows.AGGREGATES, items)).checkDeclared();
        Optional<RexNode> having =
                Optional.ofNullable(select.getHaving()).map(binder("HAVING", Allows.AGGREGATES, items)::filter);
        Optional<RexNode> qualify = Optional.ofNullable(select.getQualify())
                .map(binder("QUALIFY", Allows.AGGREGATES_AND_WINDOWS, items)::filter);
        ExpressionBinder sorter = binder("ORDER BY", Allows.AGGREGATES_AND_WINDOWS, items);
        List<SortTerm> terms = list.sortTerms(order, sorter);
        List<SortTerm> firsts =
                list.sortTerms(distinctOn.map(Extension.DistinctKeys::keys).orElse(List.of()), sorter);

        // Whether its rows are made before or after the choice depends, in PostgreSQL, on the plan.
        if (distinctOn.isPresent() && block.hasElementsBeside(Each.map(Each.concat(terms, firsts), SortTerm::value))) {
            throw BindErrors.unsupported(
                    select, "a function that gives rows beside DISTINCT ON, and not among its keys,");
        }
        if (sets.isPresent() || having.isPresent() || block.hasAggregates()) {
            List<RexNode> read = Stream.of(
                            items.stream().map(NamedExpression::value),
                            having.stream(),
                            qualify.stream(),
                            Each.concat(terms, firsts).stream().map(SortTerm::value))
                    .flatMap(values -> values)
                    .toList();
            block.group(sets.map(GroupingSets::withVariableKeys)
                    .map(keys -> withDependents(keys, read))
                    .orElse(List.of(List.of())));
        }
        having.ifPresent(block::filter);
        block.window();
        qualify.ifPresent(block::filter);
        block.expand();

        List<NamedExpression> outputs = Each.map(items, item -> item.with(block.resolve(item.value())));
        List<SortTerm> resolved = Each.map(terms, term -> term.with(block.resolve(term.value())));
        return select.isDistinct()
                ? distinct(outputs, resolved, order)
                : sorted(outputs, resolved, Each.map(firsts, key -> key.with(block.resolve(key.value()))));
    }

    private Optional<List<List<RexNode>>> groupingSets(SelectList list) {
        SqlNodeList group = select.getGroup();
        ExpressionBinder binder = binder("GROUP BY", Allows.NEITHER, list.items());
        if (group != null && group.size() == 1 && list.isAll(group.get(0), binder)) {
            return Optional.of(List.of(list.items().stream()
                    .map(NamedExpression::value)
                    .filter(value -> !block.readsAggregate(value)
                            && !block.readsWindow(value)
                            && !(Constant.is(value) && block.hasAggregates()))
                    .toList()));
        }
        return Optional.ofNullable(group).map(new GroupingSets(key -> list.groupKey(key, binder))::of);
    }

    /** The sets with the columns that are read beside their keys, where the keys of every set hold the primary key of that column's table. */
    private List<List<RexNode>> withDependents(List<List<RexNode>> sets, List<RexNode> read) {
        PrimaryKeys primary = new PrimaryKeys(scope.environment().binding(), input.plan());
        List<RexNode> dependents = Each.filter(
                block.readBeside(sets.stream().flatMap(List::stream).toList(), read),
                column -> sets.stream()
                        .allMatch(keys -> primary.decides(
                                Each.filter(
                                        keys, key -> key instanceof RexInputRef own && own.getIndex() < input.width()),
                                column)));
        return Each.map(sets, keys -> Each.concat(keys, dependents));
    }

    /** The sort keys that are not selected are computed in the same projection, and then lose their names. The firsts are the keys of DISTINCT ON. */
    private Relation sorted(List<NamedExpression> outputs, List<SortTerm> terms, List<SortTerm> firsts) {
        if (terms.isEmpty() && firsts.isEmpty()) {
            return block.rows().project(outputs);
        }
        List<NamedExpression> all = new ArrayList<>(outputs);
        List<String> names = block.rows().plan().getRowType().getFieldNames();
        for (SortTerm term : Each.concat(terms, firsts)) {
            if (indexOf(term, all) < 0) {
                String name = term.value() instanceof RexInputRef column ? names.get(column.getIndex()) : "sort_key";
                all.add(new NamedExpression(name, term.value()));
            }
        }
        Relation projected = block.rows().sort(List.of()).project(all);
        Relation sorted = sortedBy(projected, terms, all);
        List<Integer> keys = Each.map(sortedBy(projected, firsts, all).order(), SortKey::column);
        RelNode plan = keys.isEmpty()
                ? sorted.plan()
                : new DistinctOn(sorted.plan(), keys, Each.filter(sorted.order(), key -> !keys.contains(key.column())));
        return new Relation(plan, projected.fields().subList(0, outputs.size()), sorted.order(), false);
    }

    private Relation distinct(List<NamedExpression> outputs, List<SortTerm> terms, List<SqlNode> order) {
        for (int index = 0; index < terms.size(); index++) {
            if (indexOf(terms.get(index), outputs) < 0) {
                throw BindErrors.at(
                        order.get(Math.min(index, order.size() - 1)),
                        ErrorCode.INVALID_GROUPING,
                        "with SELECT DISTINCT, ORDER BY can use only what is selected");
            }
        }
        return sortedBy(block.rows().sort(List.of()).project(outputs).distinct(), terms, outputs);
    }

    private static Relation sortedBy(Relation rows, List<SortTerm> terms, List<NamedExpression> outputs) {
        return rows.sort(Each.map(
                terms,
                term -> term.with(rows.fields().get(indexOf(term, outputs)).reference())));
    }

    /** Two calls of RANDOM are equal but differ, so the very item that a key names comes first. */
    private static int indexOf(SortTerm term, List<NamedExpression> outputs) {
        IdentityHashMap<RexNode, Integer> places = new IdentityHashMap<>();
        List<RexNode> values = Each.map(outputs, NamedExpression::value);
        IntStream.range(0, values.size()).forEach(index -> places.putIfAbsent(values.get(index), index));
        return places.getOrDefault(term.value(), values.indexOf(term.value()));
    }

    private ExpressionBinder binder(String clause, Allows allows, List<NamedExpression> aliases) {
        return new ExpressionBinder(scope, new ExpressionPlace(clause, allows, Optional.of(block), aliases, windows));
    }
}
