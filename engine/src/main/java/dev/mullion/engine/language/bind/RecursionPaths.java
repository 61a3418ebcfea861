package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.language.function.Functions;
import dev.mullion.engine.language.function.Operand;
import dev.mullion.engine.language.function.Operator;
import dev.mullion.engine.language.parse.Extension;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;

/** The columns that SEARCH and CYCLE add to a recursion, after its own. */
record RecursionPaths(List<Extension> clauses) {
    /** The seed's rows with the first value of each. */
    Relation started(Relation seed, Environment environment) {
        return with(seed, seed.visible().size(), false, environment);
    }

    /** The working rows as the step sees them: no star stands for these columns, and a row in a cycle leads no further. */
    Relation working(Relation rows, Environment environment) {
        List<Field> fields = rows.fields();
        int own = fields.size() - names().size();
        Relation seen = rows.withFields(Each.index(
                fields.size(),
                index -> index < own ? fields.get(index) : fields.get(index).exposed(Field.Exposure.UNLISTED)));
        for (Extension clause : clauses) {
            if (clause instanceof Extension.Cycle cycle) {
                ExpressionBinder binder = new ExpressionBinder(new ColumnScope(environment, seen), "CYCLE");
                seen = seen.filter(binder.functions()
                        .value(binder.functions()
                                .apply(
                                        Operator.NOT_EQUALS,
                                        binder.scope().field(cycle.mark()).operand(),
                                        binder.bind(cycle.inside()))));
            }
        }
        return seen;
    }

    /** The step, selecting these columns of its working rows too. */
    SqlNode carrying(SqlNode step) {
        if (clauses.isEmpty()) {
            return step;
        }
        if (!(step instanceof SqlSelect select)) {
            throw BindErrors.at(
                    step, ErrorCode.UNSUPPORTED, "with SEARCH or CYCLE, what follows UNION must be a plain SELECT");
        }
        SqlParserPos position = step.getParserPosition();
        SqlSelect wider = (SqlSelect) select.clone(position);
        wider.setSelectList(new SqlNodeList(
                Each.concat(
                        select.getSelectList(), Each.map(names(), name -> new SqlIdentifier(name.text(), position))),
                position));
        return wider;
    }

    /** The rows of that step, with the next value of each column in place of the carried one. */
    Relation continued(Relation step, Environment environment) {
        return with(step, step.visible().size() - names().size(), true, environment);
    }

    private List<Name> names() {
        return clauses.stream()
                .flatMap(clause -> clause instanceof Extension.Cycle cycle
                        ? Stream.of(cycle.mark(), cycle.path())
                        : Stream.of(((Extension.Search) clause).order()))
                .toList();
    }

    private Relation with(Relation rows, int own, boolean carries, Environment environment) {
        if (clauses.isEmpty()) {
            return rows;
        }
        List<Field> fields = rows.visible();
        ExpressionBinder binder = new ExpressionBinder(new ColumnScope(environment, fields.subList(0, own)), "CYCLE");
        Functions functions = binder.functions();
        List<Operand> added = new ArrayList<>();
        for (Extension clause : clauses) {
            List<Operand> keys = Each.map(
                    clause instanceof Extension.Cycle cycle ? cycle.keys() : ((Extension.Search) clause).keys(),
                    key -> Operand.of(binder.scope().field(key).reference()));
            Operand row = functions.apply(Operator.ROW, keys);
            Optional<Operand> before = carries
                    ? Optional.of(fields.get(own + added.size() + (clause instanceof Extension.Cycle ? 1 : 0))
                            .operand())
                    : Optional.empty();
            if (clause instanceof Extension.Cycle cycle) {
                Operand seen = before.map(path -> functions.any(Operator.EQUALS, row, path))
                        .orElse(Operand.of(Constant.of(false)));
                added.add(functions.caseWhen(
                        List.of(seen), List.of(binder.bind(cycle.inside())), binder.bind(cycle.outside())));
            }
            if (clause instanceof Extension.Search search && !search.depthFirst()) {
                Operand depth = before.map(last -> functions.apply(
                                Operator.PLUS,
                                functions.call("_FIELD", List.of(last, Functions.number("1"))),
                                Functions.number("1")))
                        .orElse(Functions.number("0"));
                added.add(functions.apply(Operator.ROW, Each.concat(List.of(depth), keys)));
            } else {
                added.add(before.map(path -> functions.call("ARRAY_APPEND", List.of(path, row)))
                        .orElseGet(() -> functions.apply(Operator.ARRAY, row)));
            }
        }
        return rows.project(Each.concat(
                Each.map(fields.subList(0, own), NamedExpression::of),
                Each.index(
                        added.size(),
                        index -> new NamedExpression(
                                environment
                                        .compatibility()
                                        .folded(names().get(index))
                                        .text(),
                                functions.value(added.get(index))))));
    }
}
