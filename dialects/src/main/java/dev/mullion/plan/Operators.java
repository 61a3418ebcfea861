package dev.mullion.plan;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** The Calcite operator behind each {@link Form} and {@link Scalar}, and the way back. */
final class Operators {
    /** Calcite's own, so that its rules can split conjunctions and see which predicates reject NULLs. */
    private static final Map<Form, SqlOperator> STANDARD = Map.ofEntries(
            Map.entry(Form.AND, SqlStdOperatorTable.AND),
            Map.entry(Form.OR, SqlStdOperatorTable.OR),
            Map.entry(Form.IS_NULL, SqlStdOperatorTable.IS_NULL),
            Map.entry(Form.IS_NOT_NULL, SqlStdOperatorTable.IS_NOT_NULL),
            Map.entry(Form.EQUALS, SqlStdOperatorTable.EQUALS),
            Map.entry(Form.NOT_EQUALS, SqlStdOperatorTable.NOT_EQUALS),
            Map.entry(Form.LESS, SqlStdOperatorTable.LESS_THAN),
            Map.entry(Form.LESS_OR_EQUAL, SqlStdOperatorTable.LESS_THAN_OR_EQUAL),
            Map.entry(Form.GREATER, SqlStdOperatorTable.GREATER_THAN),
            Map.entry(Form.GREATER_OR_EQUAL, SqlStdOperatorTable.GREATER_THAN_OR_EQUAL));

    private static final Map<Form, SqlOperator> OF_FORM = new EnumMap<>(Form.class);
    private static final Map<Scalar, SqlOperator> OF_SCALAR = new EnumMap<>(Scalar.class);
    private static final Map<SqlOperator, Form> FORMS = new HashMap<>();
    private static final Map<SqlOperator, Scalar> SCALARS = new HashMap<>();

    static {
        for (Form form : Form.values()) {
            // The prefix keeps Calcite from taking our CAST for its own by name.
            SqlOperator operator = STANDARD.getOrDefault(form, new PlanOperator("$" + form.name(), true));
            OF_FORM.put(form, operator);
            FORMS.put(operator, form);
        }
        for (Scalar scalar : Scalar.values()) {
            SqlOperator operator = new PlanOperator(scalar.name(), scalar.isDeterministic());
            OF_SCALAR.put(scalar, operator);
            SCALARS.put(operator, scalar);
        }
    }

    private Operators() {}

    static SqlOperator of(Form form) {
        return Objects.requireNonNull(OF_FORM.get(form));
    }

    static SqlOperator of(Scalar scalar) {
        return Objects.requireNonNull(OF_SCALAR.get(scalar));
    }

    static Optional<Form> form(SqlOperator operator) {
        return Optional.ofNullable(FORMS.get(operator));
    }

    static Optional<Scalar> scalar(SqlOperator operator) {
        return Optional.ofNullable(SCALARS.get(operator));
    }
}
