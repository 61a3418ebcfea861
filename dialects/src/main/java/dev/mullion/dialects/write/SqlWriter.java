package dev.mullion.dialects.write;

import dev.mullion.dialects.capability.Dialect;
import dev.mullion.dialects.capability.Profile;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.dialects.capability.Sql;
import dev.mullion.plan.Each;
import java.util.List;
import org.apache.calcite.rel.RelNode;

/** Writes plans for one source. Holds no state between plans. */
public final class SqlWriter {
    private final Speller speller;

    public SqlWriter(Dialect dialect, Profile profile) {
        this.speller = new Speller(dialect, profile);
    }

    /** The name of a derived table's column. Users' names could clash, or be too long for the source. */
    public static String columnName(int index) {
        return "c" + index;
    }

    /** The whole plan as one SELECT; throws {@link Refusal} if any part of it cannot be written exactly. */
    public WrittenQuery write(RelNode plan) {
        Select select = new PlanWriter(speller).write(plan);
        List<Sql> outputs = Each.map(select.items, speller::value);
        List<String> selected = Each.map(outputs, this::output);
        String text = select.text(speller, selected, true);
        Refusal.on(speller.dialect().objectionToStatement(text));
        return new WrittenQuery(text, outputs);
    }

    /** As {@link #write}, to stand in a FROM: its columns have {@linkplain #columnName our names}, and its rows no order. */
    public String writeNamed(RelNode plan) {
        return new PlanWriter(speller).write(plan).named(speller);
    }

    private String output(Sql value) {
        return value.origin() instanceof Sql.Stored stored
                ? stored.column().fetched().apply(stored.reference())
                : speller.dialect().output(value);
    }
}
