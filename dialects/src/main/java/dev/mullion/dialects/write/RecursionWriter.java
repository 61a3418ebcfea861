package dev.mullion.dialects.write;

import dev.mullion.dialects.capability.Clause;
import dev.mullion.plan.Each;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Recursion;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;

/** Writes a recursion as a derived table with a WITH of its own. */
record RecursionWriter(PlanWriter plans, Speller speller) {
    static String name(int number) {
        return "mullion_recursion_" + number;
    }

    Select write(Recursion recursion) {
        speller.require(Clause.RECURSION);
        Select seed = term(plans.write(recursion.getLeft()), recursion);
        Select step = term(plans.inStepOf(recursion).write(recursion.getRight()), recursion);
        String name = name(recursion.number());
        return plans.derived(
                "WITH RECURSIVE " + name + " AS (" + seed.named(speller)
                        + (recursion.isAll() ? " UNION ALL " : " UNION ") + step.named(speller) + ") SELECT * FROM "
                        + name,
                PlanWriter.columnsOf("", Plans.columnTypes(recursion)),
                seed.isCorrelated() || step.isCorrelated());
    }

    private Select term(Select written, Recursion recursion) {
        Select select = written.isCut() ? plans.wrap(written) : written;
        if (!recursion.isAll()) {
            select.items.forEach(item -> plans.requireOwnEquality(item, Clause.RECURSION));
        }
        select.items = Each.map(select.items, item -> {
            RelDataType type = item.sql().type();
            return Term.computed(
                    speller.spell(Clause.RECURSION, speller.call(List.of(speller.value(item)), type)),
                    type,
                    false,
                    List.of(item));
        });
        return select;
    }
}
