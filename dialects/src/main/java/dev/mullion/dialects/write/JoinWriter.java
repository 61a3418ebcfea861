package dev.mullion.dialects.write;

import dev.mullion.dialects.capability.Clause;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.JoinKeys;
import dev.mullion.plan.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;

/** Writes joins. Tables stay in one FROM where that is safe, so the source sees their indexes. */
record JoinWriter(PlanWriter plans, Speller speller) {

    Select write(Join join) {
        JoinRelType type = join.getJoinType();
        requireClauses(join);
        // A right join is written as a left one, which every dialect has.
        boolean swapped = type == JoinRelType.RIGHT;
        boolean full = type == JoinRelType.FULL;
        Select first = side(plans.write(swapped ? join.getRight() : join.getLeft()), full, full, true);
        Select second = side(
                plans.write(swapped ? join.getLeft() : join.getRight()),
                type.isOuterJoin(),
                full,
                !type.projectsRight());

        List<Term> on = new ArrayList<>(new ExpressionWriter(plans, swapped ? both(second, first) : both(first, second))
                .writeConditions(Expressions.conjuncts(join.getCondition())));
        if (!type.projectsRight()) {
            first.where.add(exists(second, on, type == JoinRelType.ANTI));
            return first;
        }
        if (type == JoinRelType.INNER) {
            first.where.addAll(second.where);
            if (!speller.profile().support(Clause.SUBQUERY_IN_OUTER_JOIN).isPushed()) {
                // A source that has trouble with a subquery in an ON has none with it in a WHERE.
                on.stream().filter(term -> term.has(Term.Trait.SUBQUERY)).forEach(first.where::add);
                on.removeIf(term -> term.has(Term.Trait.SUBQUERY));
            }
        } else {
            on.addAll(second.where);
            if (on.stream().anyMatch(term -> term.has(Term.Trait.SUBQUERY))) {
                speller.require(Clause.SUBQUERY_IN_OUTER_JOIN);
            }
            if (on.stream().anyMatch(term -> term.has(Term.Trait.OUTER))) {
                speller.require(Clause.CORRELATED_DERIVED_TABLE);
            }
            padWithNulls(second);
        }
        if (full) {
            padWithNulls(first);
        }
        String keyword = full ? " FULL JOIN " : type.isOuterJoin() ? " LEFT JOIN " : " JOIN ";
        first.from += keyword + second.from + " ON " + speller.conjunction(on);
        first.items = swapped ? both(second, first) : both(first, second);
        first.readsOuter |= second.readsOuter || on.stream().anyMatch(term -> term.has(Term.Trait.OUTER));
        first.orderBy = List.of();
        first.joined = true;
        return first;
    }

    private void requireClauses(Join join) {
        JoinRelType type = join.getJoinType();
        speller.require(type.projectsRight() ? Clause.JOIN : Clause.EXISTS_SUBQUERY);
        if (type == JoinRelType.FULL) {
            speller.require(Clause.FULL_JOIN);
            if (!JoinKeys.hasEquality(join)) {
                speller.require(Clause.FULL_JOIN_ANY_CONDITION);
            }
        }
    }

    /**
     * One side, wrapped unless its FROM and WHERE can be merged with the other's.
     *
     * @param padded whether its columns turn NULL where it has no row
     * @param mayBeJoin whether it is written where a join needs no brackets
     */
    private Select side(Select select, boolean padded, boolean full, boolean mayBeJoin) {
        boolean wrap = !select.isPlain()
                || (select.joined && !mayBeJoin)
                || (full && !select.where.isEmpty())
                || select.items.stream().anyMatch(item -> item.isCostly() || (padded && !item.followsItsRow()))
                || select.where.stream()
                        .anyMatch(term -> term.has(Term.Trait.VOLATILE) || (padded && term.has(Term.Trait.SUBQUERY)));
        if (padded
                && !speller.dialect().mergesPaddedTables()
                && !select.isCut()
                && (select.items.stream().anyMatch(Term::isFixed)
                        || select.where.stream().anyMatch(term -> term.has(Term.Trait.SUBQUERY)))) {
            // A derived table with a limit is never merged.
            select.limit = OptionalLong.of(Long.MAX_VALUE);
        }
        return wrap ? plans.wrap(select) : select;
    }

    private Term exists(Select candidates, List<Term> on, boolean negated) {
        candidates.where.addAll(on);
        String text = (negated ? "(NOT EXISTS (" : "(EXISTS (") + candidates.text(speller, List.of(), false) + "))";
        Term term = Term.computed(text, Types.BOOLEAN, true, candidates.where).with(Term.Trait.SUBQUERY);
        return candidates.readsOuter ? term.with(Term.Trait.OUTER) : term;
    }

    private static void padWithNulls(Select select) {
        select.items = Each.map(select.items, item -> item.nullable(true));
    }

    private static List<Term> both(Select left, Select right) {
        return Each.concat(left.items, right.items);
    }
}
