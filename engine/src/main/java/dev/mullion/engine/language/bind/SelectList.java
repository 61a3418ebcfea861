package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.language.function.Compatibility;
import dev.mullion.engine.language.parse.Extension;
import dev.mullion.engine.language.parse.Syntax;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Each;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;

/** The columns of a query's result, and how GROUP BY and ORDER BY refer to them. */
record SelectList(List<NamedExpression> items) {
    private static final Set<SqlKind> DIRECTIONS = Set.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST);

    static SelectList bind(List<SqlNode> nodes, ExpressionBinder binder) {
        List<NamedExpression> items = new ArrayList<>();
        int lastStart = 0;
        for (SqlNode node : nodes) {
            Optional<Extension.Excluded> excluded = Syntax.extension(node, Extension.Excluded.class);
            if (excluded.isPresent()) {
                exclude(excluded.get().columns(), items.subList(lastStart, items.size()), binder);
            } else {
                lastStart = items.size();
                items.addAll(BindErrors.placed(node, () -> item(node, items.size(), binder)));
            }
            PlanSize.checkColumns(items.size());
        }
        binder.environment().binding().size().addTerms(items.size());
        return new SelectList(items);
    }

    /** The list once it is known which of its items are keys, by name or by position, of several grouping sets. */
    SelectList groupedBy(List<List<RexNode>> sets) {
        if (sets.size() == 1) {
            return this;
        }
        Set<RexNode> keys = Collections.newSetFromMap(new IdentityHashMap<>());
        sets.forEach(keys::addAll);
        return new SelectList(Each.map(
                items,
                item -> keys.contains(item.value())
                        ? new NamedExpression(item.name(), GroupingSets.variable(item.value())).from(item.document())
                        : item));
    }

    /** Two items of one value that are both keys, by name or by position, each get a form of their own, since a set may hold one without the other. */
    SelectList withKeysApart(List<List<RexNode>> sets) {
        Set<RexNode> keys = Collections.newSetFromMap(new IdentityHashMap<>());
        sets.forEach(keys::addAll);
        Set<RexNode> seen = new HashSet<>();
        return new SelectList(Each.map(items, item -> {
            RexNode value = item.value();
            while (sets.size() > 1 && keys.contains(item.value()) && !seen.add(value)) {
                value = GroupingSets.copy(value);
            }
            return item.with(value);
        }));
    }

    /** The keys of ORDER BY: each a position, else the name of an item, else an expression. ALL stands for every item. */
    List<SortTerm> sortTerms(List<SqlNode> keys, ExpressionBinder binder) {
        Compatibility compatibility = binder.environment().compatibility();
        if (keys.size() == 1
                && CallSyntax.parts(keys.get(0)).stream()
                        .allMatch(part -> isAll(part, binder) || DIRECTIONS.contains(part.getKind()))) {
            return Each.map(items, item -> SortTerm.read(keys.get(0), _all -> item.value(), compatibility));
        }
        return Each.map(
                keys,
                key -> SortTerm.read(
                        key,
                        node -> BindErrors.placed(
                                node,
                                () -> positioned(node, "ORDER BY")
                                        .or(() -> bareName(node)
                                                .flatMap(name -> ColumnScope.alias(compatibility.folded(name), items)))
                                        .map(NamedExpression::value)
                                        .orElseGet(() -> binder.value(node))),
                        compatibility));
    }

    /** Whether the node is the word ALL, and no column's name. */
    boolean isAll(SqlNode node, ExpressionBinder binder) {
        return bareName(node)
                .filter(name -> !name.quoted()
                        && name.text().equalsIgnoreCase("ALL")
                        && ColumnScope.alias(name, items).isEmpty()
                        && !binder.scope().knows(List.of(name)))
                .isPresent();
    }

    /** A key of GROUP BY: a position, else an expression, in which a column of the input wins over an item's name. */
    RexNode groupKey(SqlNode node, ExpressionBinder binder) {
        return BindErrors.placed(node, () -> {
            Optional<NamedExpression> item = positioned(node, "GROUP BY")
                    .or(() -> bareName(node).map(_name -> binder.scope().resolve((SqlIdentifier) node, items)));
            item.ifPresent(binder.place()::admit);
            return item.map(NamedExpression::value).orElseGet(() -> binder.value(node));
        });
    }

    private static List<NamedExpression> item(SqlNode node, int place, ExpressionBinder binder) {
        Compatibility compatibility = binder.environment().compatibility();
        if (node instanceof SqlIdentifier name) {
            return name.isStar()
                    ? binder.scope().expand(name)
                    : List.of(binder.output(
                            name, compatibility.folded(Syntax.name(name)).text()));
        }
        if (node.getKind() != SqlKind.AS) {
            throw BindErrors.unsupported(node, "this kind of select item");
        }
        SqlCall named = (SqlCall) node;
        NamedExpression item = binder.output(
                named.operand(0),
                compatibility.folded(Syntax.name(named.operand(1))).text());
        if (!Syntax.isAlias(named)) {
            return List.of(item.named(ColumnLabels.of(named.operand(0), item.name(), place, compatibility)));
        }
        binder.scope().addEarlierItem(item);
        return List.of(item);
    }

    /** Takes the columns out of those that a star has given. */
    private static void exclude(List<SqlNode> columns, List<NamedExpression> starred, ExpressionBinder binder) {
        for (SqlNode column : columns) {
            Predicate<NamedExpression> meant = item -> column instanceof SqlIdentifier name
                    && !name.isStar()
                    && (name.isSimple()
                            ? !Syntax.name(name)
                                    .matches(List.of(item), NamedExpression::name)
                                    .isEmpty()
                            : item.value().equals(binder.value(name)));
            if (!starred.removeIf(meant)) {
                throw BindErrors.at(
                        column,
                        ErrorCode.UNKNOWN_COLUMN,
                        "EXCLUDE names " + column + ", which is not among the star's columns");
            }
        }
        if (starred.isEmpty()) {
            throw BindErrors.at(columns.get(0), ErrorCode.INVALID_ARGUMENT, "EXCLUDE leaves no column of its star");
        }
    }

    private Optional<NamedExpression> positioned(SqlNode node, String clause) {
        if (!(node instanceof SqlNumericLiteral literal) || !literal.isInteger()) {
            return Optional.empty();
        }
        BigDecimal position = literal.getValueAs(BigDecimal.class);
        if (position.signum() <= 0 || position.compareTo(BigDecimal.valueOf(items.size())) > 0) {
            throw ErrorCode.UNKNOWN_COLUMN.error(clause + " " + position
                    + " is not a position in the select list, which has " + BindErrors.count(items.size(), "column"));
        }
        return Optional.of(items.get(position.intValueExact() - 1));
    }

    private static Optional<Name> bareName(SqlNode node) {
        return node instanceof SqlIdentifier name && name.isSimple()
                ? Optional.of(Syntax.name(name))
                : Optional.empty();
    }
}
