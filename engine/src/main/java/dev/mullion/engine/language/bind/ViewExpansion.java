package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.rel.core.Project;

/** Puts a view's query in the view's place. */
final class ViewExpansion {
    private static final String INSIDE = "in the view ";

    private ViewExpansion() {}

    static Relation expand(View view, Binding binding) {
        String name = view.source() + "." + view.name();
        View.Body body = view.open(binding.reader());
        Supplier<Relation> bound = () -> binding.inside(body, () -> bind(name, body, binding));
        Relation rows = body.sealed() ? fenced(binding.seal(name).around(bound)) : bound.get();
        return rows.as(List.of(view.source(), view.schema(), view.name()));
    }

    /** A position in the view's text would mislead as the statement's, so it goes into the message. */
    private static Relation bind(String name, View.Body body, Binding binding) {
        try {
            return labelled(
                    QueryBinder.bind(body.query(), Environment.of(binding, List.of())), body.labels(), body.sealed());
        } catch (MullionException failure) {
            String place = failure.position().map(position -> ", " + position).orElse("");
            String detail = failure.detail().startsWith(INSIDE) ? "" : INSIDE + name + place + ": ";
            throw failure.code().causedBy(failure.getCause(), detail + failure.detail());
        }
    }

    /**
     * The columns that the view was made with, so that a table's new column does not slip out through a {@code *}. Those of a sealed view lose their tie to a document table, which a message could name.
     */
    private static Relation labelled(Relation rows, List<View.Label> labels, boolean sealed) {
        List<Field> left = new ArrayList<>(rows.visible());
        List<Field> fields = new ArrayList<>();
        for (View.Label label : labels) {
            Field field = new Name(label.inQuery(), false)
                    .matches(left, Field::name).stream()
                            .findFirst()
                            .orElseThrow(() -> ErrorCode.UNKNOWN_COLUMN.error("its query no longer gives a column "
                                    + label.inQuery() + "; make it again with CREATE OR REPLACE VIEW"));
            left.remove(field);
            fields.add(new Field(label.name(), field.column(), field.type())
                    .from(field.document().filter(_tie -> !sealed).map(DocumentField::listed)));
        }
        return rows.withFields(fields);
    }

    /**
     * Whether a reader's condition fails could tell of a row that the view leaves out. No planner, ours or a source's,
     * moves a condition below a limit, so one that no table reaches keeps it from those rows.
     */
    private static Relation fenced(Relation rows) {
        boolean keepsEveryRow =
                Plans.operators(rows.plan()).stream().allMatch(node -> node instanceof Scan || node instanceof Project);
        if (keepsEveryRow) {
            return rows;
        }
        return new Relation(Ordering.fence(rows.plan()), rows.fields(), rows.order(), rows.implied());
    }
}
