package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.language.parse.Extension;
import dev.mullion.plan.Plans;
import dev.mullion.plan.SharedRows;
import java.util.List;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlWithItem;

/** A table of a WITH clause. Each use binds its query anew, so that no operator has two parents. */
final class CommonTable implements NamedQuery {
    private final SqlWithItem item;
    private final Environment environment;
    private final List<Extension> clauses;
    private boolean used;

    /** Equal to no other, and with a text that is the same whenever the query is bound. */
    private final Object identity = new Object() {
        @Override
        public String toString() {
            return "WITH";
        }
    };

    /** The environment is the one that its query sees, and the clauses are its SEARCH and CYCLE. */
    CommonTable(SqlWithItem item, List<Extension> clauses, Environment environment) {
        this.clauses = clauses;
        this.item = item;
        this.environment = environment;
    }

    @Override
    public String name() {
        return item.name.getSimple();
    }

    @Override
    public Relation use(Environment user) {
        Relation rows = bind(environment.usedFrom(user));
        PlanSize.check(rows.plan());
        boolean again = used;
        used = true;
        if (!UnrepeatablePlans.is(rows.plan())) {
            return rows;
        }
        if (!Plans.isCorrelated(rows.plan())) {
            return new Relation(
                    new SharedRows(rows.plan(), name(), identity), rows.fields(), rows.order(), rows.implied());
        }
        if (again) {
            throw ErrorCode.UNSUPPORTED.error(name()
                    + " reads a row of an outer query, and its two uses might not agree; write it outside that query");
        }
        return rows;
    }

    /** Finds the errors, and the types of the parameters, of a table that nothing reads. */
    void checkIfUnused() {
        if (!used) {
            bind(environment);
        }
    }

    private Relation bind(Environment where) {
        if (item.recursive.booleanValue()) {
            return new RecursionBinder(item, clauses).bind(where);
        }
        if (!clauses.isEmpty()) {
            throw BindErrors.at(item, ErrorCode.SYNTAX, "SEARCH and CYCLE need WITH RECURSIVE");
        }
        Relation rows = QueryBinder.bind(item.query, where);
        return labelled(rows, item, where);
    }

    /** The rows under the column names that follow the item's own. */
    static Relation labelled(Relation rows, SqlWithItem item, Environment environment) {
        SqlNodeList columns = item.columnList;
        return columns == null ? rows : new FromBinder(environment).renamed(rows, item.name, columns);
    }
}
