package dev.mullion.dialects.write;

import dev.mullion.dialects.capability.Clause;
import dev.mullion.dialects.capability.Dialect;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.dialects.capability.Sql;
import dev.mullion.dialects.capability.SqlTable;
import dev.mullion.dialects.capability.StoredColumn;
import dev.mullion.plan.Column;
import dev.mullion.plan.DistinctOn;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.InlineRows;
import dev.mullion.plan.Lateral;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.OuterValue;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Recursion;
import dev.mullion.plan.Repetition;
import dev.mullion.plan.Scan;
import dev.mullion.plan.Series;
import dev.mullion.plan.SharedRows;
import dev.mullion.plan.SortKey;
import dev.mullion.plan.Subquery;
import dev.mullion.plan.Unnesting;
import dev.mullion.plan.Windowing;
import dev.mullion.plan.WorkingRows;
import dev.mullion.plan.type.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Turns operators into SELECTs, bottom up, with as few derived tables as SQL's order of clauses allows. */
final class PlanWriter {
    private final Speller speller;
    private final AtomicInteger aliases;
    private final List<Term> outerValues;
    /** The numbers of the recursions whose step is being written. */
    private final List<Integer> recursions;

    PlanWriter(Speller speller) {
        this(speller, new AtomicInteger(), List.of(), List.of());
    }

    private PlanWriter(Speller speller, AtomicInteger aliases, List<Term> outerValues, List<Integer> recursions) {
        this.speller = speller;

        this.aliases = aliases;
        this.outerValues = outerValues;
        this.recursions = recursions;
    }

    Speller speller() {
        return speller;
    }

    /** The writer for a subquery that is passed these values. Aliases stay unique, so no inner one hides an outer. */
    PlanWriter inside(List<Term> values) {
        return new PlanWriter(speller, aliases, Each.map(values, Term::fromInside), recursions);
    }

    PlanWriter inStepOf(Recursion recursion) {
        return new PlanWriter(speller, aliases, outerValues, Each.concat(recursions, List.of(recursion.number())));
    }

    Term outerValue(int index) {
        if (index >= outerValues.size()) {
            throw new Refusal("it depends on each row of the enclosing query");
        }
        return outerValues.get(index);
    }

    Select write(RelNode node) {
        Refusal.on(speller.dialect().objectionTo(node));
        if (node instanceof NamedRelation imported) {
            return relation(imported.relation(), node);
        }
        if (node instanceof Scan scan) {
            return scan(scan);
        }
        if (node instanceof InlineRows inline) {
            return inlineRows(inline);
        }
        if (node instanceof Filter filter) {
            return filter(filter);
        }
        if (node instanceof Project project) {
            return project(project);
        }
        if (node instanceof Ordering ordering) {
            return ordering(ordering);
        }
        if (node instanceof Grouping grouping) {
            return new GroupWriter(this, speller).write(grouping);
        }
        if (node instanceof Windowing windowing) {
            return new WindowWriter(this, speller).write(windowing);
        }
        if (node instanceof Join join) {
            return new JoinWriter(this, speller).write(join);
        }
        if (node instanceof SetOp operation) {
            return setOperation(operation);
        }
        if (node instanceof Unnesting unnesting) {
            return new ExpansionWriter(this, speller).unnesting(unnesting);
        }
        if (node instanceof Repetition repetition) {
            return new ExpansionWriter(this, speller).repetition(repetition);
        }
        if (node instanceof DistinctOn first) {
            return distinctOn(first);
        }
        if (node instanceof Lateral lateral) {
            return new ExpansionWriter(this, speller).lateral(lateral);
        }
        if (node instanceof Recursion recursion) {
            return new RecursionWriter(this, speller).write(recursion);
        }
        if (node instanceof WorkingRows rows) {
            Refusal.when(!recursions.contains(rows.number()), "it depends on each step of the recursion");
            return relation(RecursionWriter.name(rows.number()), rows);
        }
        if (node instanceof SharedRows) {
            throw new Refusal("it is computed once for all its uses");
        }
        if (node instanceof Series) {
            throw new Refusal("it reads a generator, which runs in the engine");
        }
        throw new IllegalArgumentException("not an operator of a plan: " + node.getRelTypeName());
    }

    /** The SELECT as a derived table of a new one. */
    Select wrap(Select select) {
        return derived(select.named(speller), select.items, select.isCorrelated());
    }

    /** The SELECT, wrapped if the expressions could not be written over its items as they stand. */
    Select readyFor(Select select, List<RexNode> expressions) {
        for (RexNode expression : expressions) {
            // A subquery would take an aggregate or a window that is passed to it for its own. H2 takes an
            // outer column beside one for a key of the enclosing query's groups.
            boolean capturing = (select.grouped || select.windowed)
                    && Expressions.has(
                            expression,
                            part -> part instanceof OuterValue
                                    || Subquery.of(part).isPresent()
                                    || computesUntakenBranch(part));
            if (capturing || select.any(Expressions.inputs(expression), Term::isCostly)) {
                return wrap(select);
            }
        }
        return select;
    }

    /** Whether, beside an aggregate, the source might fail in a branch that is not taken. */
    private boolean computesUntakenBranch(RexNode part) {
        return !speller.dialect().skipsBranchesBesideAggregates()
                && (Expressions.is(part, Form.CASE) || Expressions.is(part, Form.COALESCE))
                && Expressions.operands(part).stream()
                        .skip(1)
                        .flatMap(branch -> Expressions.parts(branch).stream())
                        .anyMatch(each -> Expressions.scalar(each).isPresent() || Expressions.is(each, Form.CAST));
    }

    Select derived(String query, List<Term> like, boolean correlated) {
        if (correlated) {
            speller.require(Clause.CORRELATED_DERIVED_TABLE);
        }
        String alias = nextAlias();
        List<Term> columns = new ArrayList<>();
        for (Term item : like) {
            String reference = alias + "." + SqlWriter.columnName(columns.size());
            columns.add(Term.column(
                    reference,
                    item.sql().type(),
                    item.sql().nullable(),
                    item.sql().ordered()));
        }
        Select select = new Select("(" + query + ") " + alias, columns);
        select.readsOuter = correlated;
        return select;
    }

    private Select relation(String relation, RelNode node) {
        String alias = nextAlias();
        return new Select(relation + " " + alias, columnsOf(alias, Plans.columnTypes(node)));
    }

    static List<Term> columnsOf(String alias, List<RelDataType> types) {
        return Each.index(
                types.size(),
                index -> Term.column(alias + "." + SqlWriter.columnName(index), types.get(index), true, false));
    }

    String nextAlias() {
        return "t" + aliases.getAndIncrement();
    }

    private Select scan(Scan scan) {
        SqlTable table = (SqlTable) scan.table();
        Dialect dialect = speller.dialect();
        String alias = nextAlias();
        List<Term> columns = new ArrayList<>();
        for (int index : scan.indexes()) {
            StoredColumn stored = table.stored().get(index);
            Column column = stored.column();
            String reference = alias + "." + dialect.quote(stored.origin().name());
            String read = stored.read().apply(reference);
            Sql sql = new Sql(
                    read, column.type(), column.nullable(), stored.ordered(), new Sql.Stored(stored, reference));
            columns.add(new Term(sql, false, read.equals(reference), Set.of(Term.Trait.COLUMN)));
        }
        // The line break ends a comment that the definition may close with.
        String relation = table.definition().isEmpty()
                ? dialect.tableName(table.schema(), table.name())
                : "(" + table.definition() + "\n)";
        return new Select(relation + " " + alias, columns);
    }

    private Select inlineRows(InlineRows inline) {
        List<RelDataType> types = Plans.columnTypes(inline);
        // SQL has no table of no rows or no columns, so those get one to spare.
        List<List<@Nullable Object>> rows =
                inline.rows().isEmpty() ? List.of(Arrays.asList(new Object[types.size()])) : inline.rows();
        List<List<String>> written = Each.map(
                rows,
                row -> types.isEmpty()
                        ? List.of("1")
                        : Each.index(
                                types.size(),
                                index -> speller.literal(row.get(index), types.get(index))
                                        .text()));
        List<String> names = Each.index(Math.max(1, types.size()), SqlWriter::columnName);
        Select select = relation("(" + speller.dialect().rows(written, names) + ")", inline);
        if (inline.rows().isEmpty()) {
            select.where.add(Term.computed("1 = 0", Types.BOOLEAN, true, List.of()));
        }
        return select;
    }

    private Select filter(Filter filter) {
        speller.require(Clause.FILTER);

        Select input = write(filter.getInput());
        List<RexNode> conditions = Expressions.conjuncts(filter.getCondition());
        boolean tooLate = input.windowed || input.isCut();
        Select select = tooLate ? wrap(input) : readyFor(input, conditions);
        (select.grouped ? select.having : select.where)
                .addAll(new ExpressionWriter(this, select.items).writeConditions(conditions));
        return select;
    }

    private Select project(Project project) {
        List<RexNode> expressions = project.getProjects();
        // Picking columns must never wrap: it is all that stands above the sort of a result.
        List<RexNode> computed = Each.filter(expressions, each -> !(each instanceof RexInputRef));
        Select select = readyFor(write(project.getInput()), computed);
        if (repeatsVolatile(select, expressions) || dropsLastAggregate(select, expressions)) {
            select = wrapKeepingOrder(select, project.getInput());
        }
        select.items = new ExpressionWriter(this, select.items).writeAll(expressions);
        return select;
    }

    private static boolean repeatsVolatile(Select select, List<RexNode> expressions) {
        return expressions.stream()
                .anyMatch(each -> each instanceof RexInputRef reference
                        && select.items.get(reference.getIndex()).has(Term.Trait.VOLATILE)
                        && Collections.frequency(expressions, each) > 1);
    }

    /** Without GROUP BY, only an aggregate in the select list makes the SELECT give one row. */
    private static boolean dropsLastAggregate(Select select, List<RexNode> expressions) {
        return select.grouped
                && select.groupBy.isEmpty()
                && expressions.stream()
                        .noneMatch(
                                each -> select.any(Expressions.inputs(each), item -> item.has(Term.Trait.AGGREGATE)));
    }

    private Select wrapKeepingOrder(Select select, RelNode node) {
        Select wrapped = wrap(select);
        if (node instanceof Ordering ordering) {
            wrapped.orderBy = speller.orderBy(ordering.keys(), wrapped.items);
        }
        return wrapped;
    }

    private Select ordering(Ordering ordering) {
        if (!ordering.keys().isEmpty()) {
            speller.require(Clause.SORT);
        }
        if (ordering.cuts()) {
            speller.require(Clause.LIMIT);
        }
        Select select = write(ordering.getInput());
        List<Integer> keys = Each.map(ordering.keys(), SortKey::column);
        boolean awkwardKey =
                select.any(keys, key -> key.isFixed() || key.has(Term.Trait.SUBQUERY) || key.has(Term.Trait.VOLATILE));
        if (select.isCut() || awkwardKey) {
            select = wrap(select);
        }
        select.readsOuter |= select.any(keys, key -> key.has(Term.Trait.OUTER));
        select.orderBy = speller.orderBy(ordering.keys(), select.items);
        select.offset = ordering.offset();
        select.limit = ordering.limit();
        return select;
    }

    /** The order must start with the very keys. */
    private Select distinctOn(DistinctOn first) {
        speller.require(Clause.DISTINCT_ON);
        Select input = write(first.getInput());
        Select select = input.isPlain()
                        && !input.any(
                                first.inputs(), term -> term.isFixed() || term.isCostly() || term.has(Term.Trait.OUTER))
                ? input
                : wrap(input);
        select.distinctOn = first.keys().stream()
                .map(key -> speller.equalityKey(speller.compared(select.items.get(key))))
                .distinct()
                .toList();
        select.orderBy = Each.concat(select.distinctOn, speller.orderBy(first.order(), select.items));
        return wrap(select);
    }

    private Select setOperation(SetOp operation) {
        Clause clause = Clause.valueOf(operation.kind.name() + (operation.all ? "_ALL" : ""));
        speller.require(clause);
        List<Select> inputs = new ArrayList<>();
        for (RelNode input : operation.getInputs()) {
            Select select = write(input);
            if (clause != Clause.UNION_ALL) {
                select.items.forEach(item -> requireOwnEquality(item, clause));
            }
            inputs.add(select.isCut() ? wrap(select) : select);
        }
        String query = inputs.stream()
                .map(input -> input.named(speller))
                .collect(Collectors.joining(" " + clause.name().replace('_', ' ') + " "));
        return derived(
                query,
                columnsOf("", Plans.columnTypes(operation)),
                inputs.stream().anyMatch(Select::isCorrelated));
    }

    /** For the clauses that compare whole values and leave no place for a key. */
    void requireOwnEquality(Term term, Clause clause) {
        Sql value = speller.value(term);
        if (!speller.equalityKey(value).equals(value.text())) {
            throw new Refusal(speller.dialect().title() + " is not sent " + clause.title() + " over "
                    + value.kind().id() + ": its own equality is not exact");
        }
    }
}
