package dev.mullion.dialects.write;

import dev.mullion.dialects.capability.Clause;
import dev.mullion.dialects.capability.Sql;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Lateral;
import dev.mullion.plan.Repetition;
import dev.mullion.plan.Unnesting;
import dev.mullion.plan.type.Types;
import java.util.List;

/** Writes the operators that make several rows of each one. */
record ExpansionWriter(PlanWriter plans, Speller speller) {
    Select lateral(Lateral lateral) {
        speller.require(Clause.LATERAL);
        Select input = plans.write(lateral.getInput());
        Select select = input.isPlain()
                        && input.items.stream().noneMatch(Term::isCostly)
                        && input.where.stream().noneMatch(term -> term.has(Term.Trait.VOLATILE))
                ? input
                : plans.wrap(input);
        List<Term> values = new ExpressionWriter(plans, select.items).writeAll(Expressions.operands(lateral.call()));
        Select inner = plans.wrap(plans.inside(values).write(lateral.inner()));
        select.from += lateral.isOuter()
                ? " LEFT JOIN LATERAL " + inner.from + " ON TRUE"
                : " CROSS JOIN LATERAL " + inner.from;
        select.items = Each.concat(select.items, Each.map(inner.items, item -> item.nullable(true)));
        select.readsOuter |= values.stream().anyMatch(value -> value.has(Term.Trait.OUTER));
        select.orderBy = List.of();
        select.joined = true;
        return select;
    }

    Select unnesting(Unnesting unnesting) {
        speller.require(Clause.UNNEST);
        Select select = plans.wrap(plans.write(unnesting.getInput()));
        Sql array = speller.value(select.items.get(unnesting.column()));
        String elements = speller.spell(Clause.UNNEST, speller.call(List.of(array), Types.JSON));
        String alias = plans.nextAlias();
        select.from += " CROSS JOIN LATERAL (" + elements + ") " + alias + " (" + SqlWriter.columnName(0) + ", "
                + SqlWriter.columnName(1) + ")";
        select.joined = true;
        select.items = Each.concat(select.items, PlanWriter.columnsOf(alias, List.of(Types.JSON, Types.BIGINT)));
        return select;
    }

    Select repetition(Repetition repetition) {
        speller.require(Clause.REPETITION);
        Select select = plans.wrap(plans.write(repetition.getInput()));
        Term count = select.items.get(repetition.column());
        String copies = speller.spell(Clause.REPETITION, speller.call(List.of(speller.value(count)), Types.BIGINT));
        select.items = Each.concat(select.items, List.of(Term.computed(copies, Types.BIGINT, false, List.of(count))));
        return plans.wrap(select);
    }
}
