package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.language.bind.ExpressionPlace.Allows;
import dev.mullion.engine.language.parse.Syntax;
import dev.mullion.plan.Each;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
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
    private final List<SqlWindow> windows;

    private SelectBinder(SqlSelect select, ColumnScope scope, Relation input) {
        this.select = select;
        this.scope = scope;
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
        SelectList written = SelectList.bind(
                select.getSelectList(), binder("the select list", Allows.AGGREGATES_AND_WINDOWS, List.of()));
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
        List<SortTerm> terms = Each.map(order, key -> list.sortTerm(key, sorter));

        if (sets.isPresent() || having.isPresent() || block.hasAggregates()) {
            block.group(sets.map(GroupingSets::withVariableKeys).orElse(List.of(List.of())));
        }
        having.ifPresent(block::filter);
        block.window();
        qualify.ifPresent(block::filter);

        List<NamedExpression> outputs = Each.map(items, item -> item.with(block.resolve(item.value())));
        List<SortTerm> resolved = Each.map(terms, term -> term.with(block.resolve(term.value())));
        return select.isDistinct() ? distinct(outputs, resolved, order) : sorted(outputs, resolved);
    }

    private Optional<List<List<RexNode>>> groupingSets(SelectList list) {
        SqlNodeList group = select.getGroup();
        ExpressionBinder binder = binder("GROUP BY", Allows.NEITHER, list.items());
        return Optional.ofNullable(group).map(new GroupingSets(key -> list.groupKey(key, binder))::of);
    }

    /** The sort keys that are not selected are computed in the same projection, and then lose their names. */
    private Relation sorted(List<NamedExpression> outputs, List<SortTerm> terms) {
        if (terms.isEmpty()) {
            return block.rows().project(outputs);
        }
        List<NamedExpression> all = new ArrayList<>(outputs);
        List<String> names = block.rows().plan().getRowType().getFieldNames();
        for (SortTerm term : terms) {
            if (indexOf(term, all) < 0) {
                String name = term.value() instanceof RexInputRef column ? names.get(column.getIndex()) : "sort_key";
                all.add(new NamedExpression(name, term.value()));
            }
        }
        Relation projected = block.rows().sort(List.of()).project(all);
        return sortedBy(projected, terms, all).withFields(projected.fields().subList(0, outputs.size()));
    }

    private Relation distinct(List<NamedExpression> outputs, List<SortTerm> terms, List<SqlNode> order) {
        for (int index = 0; index < terms.size(); index++) {
            if (indexOf(terms.get(index), outputs) < 0) {
                throw BindErrors.at(
                        order.get(index),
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
