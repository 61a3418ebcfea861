package dev.mullion.connectors.mongo.pipeline;

import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.NULL;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.call;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.member;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.number;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.text;

import dev.mullion.dialects.capability.Clause;
import dev.mullion.dialects.capability.Profile;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.plan.DistinctOn;
import dev.mullion.plan.Each;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.InlineRows;
import dev.mullion.plan.Lateral;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Recursion;
import dev.mullion.plan.Repetition;
import dev.mullion.plan.Scan;
import dev.mullion.plan.SortKey;
import dev.mullion.plan.Unnesting;
import dev.mullion.plan.Windowing;
import dev.mullion.plan.type.Kind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Intersect;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Minus;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.type.RelDataType;
import org.bson.BsonArray;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonMaxKey;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/** Writes one plan as a pipeline, from its leaf up. Throws {@link Refusal} for a plan that MongoDB cannot compute exactly. */
public final class PipelineWriter {
    private static final int MAX_SORT_KEYS = 32;
    private static final String OTHERS = "others";

    /** Well within the server's limits on a command: 16 MB, 1000 stages and 200 levels. */
    private static final long MAX_BYTES = 4 << 20;

    private static final int MAX_STAGES = 500;
    private static final int MAX_DEPTH = 150;
    private static final int BYTES_PER_VALUE = 24;

    private final Profile profile;
    private final List<BsonDocument> stages = new ArrayList<>();
    private Optional<MongoTable> table = Optional.empty();
    private List<PipelineTerm> columns = List.of();

    /** An object of each document's fields that are not among the columns, if the query wants them all. */
    private Optional<BsonValue> others = Optional.empty();

    private PipelineWriter(Profile profile) {
        this.profile = profile;
    }

    public static Pipeline write(RelNode plan, Profile profile) {
        PipelineWriter writer = new PipelineWriter(profile);
        writer.add(plan);
        return writer.finish();
    }

    private void add(RelNode node) {
        if (node instanceof Scan scan) {
            scan(scan);
        } else if (node instanceof InlineRows rows) {
            inline(rows);
        } else if (node instanceof Filter filter) {
            filter(filter);
        } else if (node instanceof Project project) {
            TermWriter input = over(project.getInput());
            columns = Each.map(project.getProjects(), input::term);
        } else if (node instanceof Grouping grouping) {
            group(grouping);
        } else if (node instanceof Ordering ordering) {
            order(ordering);
        } else {
            throw new TermWriter(profile, false, columns).refusal(clause(node));
        }
        // Projections are written into whatever reads them, which can double a column's size at each step.
        requireSmall(Each.map(columns, PipelineTerm::bson));
    }

    private static Clause clause(RelNode node) {
        if (node instanceof Windowing) {
            return Clause.WINDOWS;
        }
        if (node instanceof Lateral) {
            return Clause.LATERAL;
        }
        if (node instanceof DistinctOn) {
            return Clause.DISTINCT_ON;
        }
        if (node instanceof Recursion) {
            return Clause.RECURSION;
        }
        if (node instanceof Repetition) {
            return Clause.REPETITION;
        }
        if (node instanceof Unnesting) {
            return Clause.UNNEST;
        }
        if (node instanceof Join) {
            return Clause.JOIN;
        }
        if (node instanceof Intersect) {
            return Clause.INTERSECT;
        }
        return node instanceof Minus ? Clause.EXCEPT : Clause.UNION_ALL;
    }

    private TermWriter over(RelNode input) {
        add(input);
        return new TermWriter(profile, table.filter(MongoTable::collated).isPresent(), columns);
    }

    private void scan(Scan scan) {
        MongoTable scanned = (MongoTable) scan.table();
        table = Optional.of(scanned);
        if (scanned.wantsAll()
                && scan.indexes().stream().distinct().count()
                        == scanned.columns().size()) {
            BsonValue known = call(
                    "$literal",
                    scanned.columns().stream()
                            .<BsonValue>map(column -> text(column.name()))
                            .toList());
            others = Optional.of(call(
                    "$arrayToObject",
                    call(
                            "$filter",
                            new BsonDocument("input", call("$objectToArray", text("$$ROOT")))
                                    .append("cond", call("$not", call("$in", text("$$this.k"), known))))));
        }
        columns = Each.map(
                scan.columns(),
                column -> PipelineTerm.field(
                        scanned, List.of(column.name()), column.type(), member("$$ROOT", column.name()), true));
    }

    private void inline(InlineRows rows) {
        if (!profile.version().isAtLeast(5, 1)) {
            throw new Refusal("$documents needs MongoDB 5.1");
        }
        List<RelDataType> types = Plans.columnTypes(rows);
        BsonArray documents = new BsonArray();
        for (List<@Nullable Object> row : rows.rows()) {
            BsonDocument document = new BsonDocument();
            IntStream.range(0, types.size())
                    .forEach(index -> document.append(columnName(index), BsonLiterals.of(row.get(index))));
            documents.add(document);
        }
        if (types.stream().anyMatch(type -> Kind.of(type).isRich())) {
            throw new Refusal("MongoDB is sent no value of a type that it lacks");
        }
        stages.add(call("$documents", call("$literal", (BsonValue) documents)));
        columns = Each.index(
                types.size(), index -> PipelineTerm.computed(types.get(index), text("$" + columnName(index))));
    }

    private void filter(Filter filter) {
        TermWriter input = over(filter.getInput());
        profile.require(Clause.FILTER);
        BsonValue exact = input.holds(filter.getCondition());
        List<BsonDocument> narrowing = new IndexMatch(input).of(filter.getCondition());
        if (!narrowing.isEmpty()) {
            stages.add(call("$match", IndexMatch.all(narrowing)));
        }
        stages.add(call("$match", call("$expr", exact)));
    }

    private void group(Grouping grouping) {
        TermWriter input = over(grouping.getInput());
        profile.require(Clause.GROUP_BY);
        if (others.isPresent()) {
            throw new Refusal("it groups whole documents, which may have fields that the sample missed");
        }
        if (!grouping.isPlain()) {
            throw input.refusal(Clause.GROUPING_SETS);
        }
        BsonDocument key = new BsonDocument();
        List<PipelineTerm> results = new ArrayList<>();
        for (int column : grouping.keys()) {
            String name = "k" + key.size();
            key.append(name, input.equalityKey(columns.get(column)));
            results.add(PipelineTerm.computed(columns.get(column).type(), text("$_id." + name)));
        }
        Accumulators accumulators = new Accumulators(input);
        grouping.calls().forEach(aggregate -> results.add(accumulators.add(aggregate)));
        stages.add(accumulators.stage(key.isEmpty() ? NULL : key));
        if (key.isEmpty()) {
            // $group gives nothing for an empty input; $facet always gives one document.
            stages.add(call("$facet", call("totals", List.of(call("$limit", number(1))))));
            stages.add(call(
                    "$replaceWith",
                    call("$ifNull", call("$first", text("$totals")), call("$literal", new BsonDocument()))));
        }
        columns = results;
    }

    private void order(Ordering ordering) {
        TermWriter input = over(ordering.getInput());
        if (!ordering.keys().isEmpty()) {
            sort(ordering.keys(), input);
        }
        if (ordering.cuts()) {
            profile.require(Clause.LIMIT);
        }
        if (ordering.offset() > 0) {
            stages.add(call("$skip", number(ordering.offset())));
        }
        ordering.limit()
                .ifPresent(count -> stages.add(
                        count == 0 ? call("$match", call("$expr", BsonBoolean.FALSE)) : call("$limit", number(count))));
    }

    /** Null is the least of BSON's values, and MaxKey the greatest. */
    private void sort(List<SortKey> keys, TermWriter input) {
        profile.require(Clause.SORT);
        if (keys.size() > MAX_SORT_KEYS) {
            throw new Refusal("MongoDB sorts by at most " + MAX_SORT_KEYS + " keys");
        }
        BsonDocument fields = projection();
        BsonDocument order = new BsonDocument();
        for (SortKey key : keys) {
            String name = "k" + order.size();
            BsonValue value = input.orderKey(columns.get(key.column()));
            fields.append(
                    name, key.descending() == key.nullsFirst() ? call("$ifNull", value, new BsonMaxKey()) : value);
            order.append(name, new BsonInt32(key.descending() ? -1 : 1));
        }
        stages.add(call("$project", fields));
        stages.add(call("$sort", order));
        others = others.map(_found -> text("$" + OTHERS));
        List<PipelineTerm> before = columns;
        columns = Each.index(before.size(), index -> before.get(index).movedTo(columnName(index)));
    }

    private BsonDocument projection() {
        BsonDocument fields = new BsonDocument("_id", new BsonInt32(0));
        IntStream.range(0, columns.size())
                .forEach(index ->
                        fields.append(columnName(index), columns.get(index).bson()));
        others.ifPresent(found -> fields.append(OTHERS, found));
        return fields;
    }

    /** Choosing fields is quicker than computing them, and an index can cover it. */
    private Pipeline finish() {
        List<String> chosen = columns.stream()
                .map(PipelineTerm::bson)
                .filter(BsonValue::isString)
                .map(path -> path.asString().getValue().substring(1))
                .filter(PipelineSyntax::isPlain)
                .toList();
        boolean asStored = others.filter(BsonValue::isDocument).isPresent() && chosen.size() == columns.size();
        boolean picks = chosen.size() == columns.size() && (others.isEmpty() || asStored);
        BsonDocument fields = picks ? new BsonDocument("_id", new BsonInt32(chosen.isEmpty() ? 1 : 0)) : projection();
        List<Pipeline.Output> outputs = new ArrayList<>();
        for (int index = 0; index < columns.size(); index++) {
            String name = picks ? chosen.get(index) : columnName(index);
            fields.putIfAbsent(name, new BsonInt32(1));
            outputs.add(new Pipeline.Output(name, columns.get(index).reading()));
        }
        if (picks && chosen.contains("_id")) {
            fields.put("_id", new BsonInt32(1));
        }
        if (!asStored) {
            stages.add(call("$project", fields));
        }
        requireSmall(stages);
        return new Pipeline(table, List.copyOf(stages), outputs, others.map(_found -> asStored ? "" : OTHERS));
    }

    private void requireSmall(List<? extends BsonValue> values) {
        if (stages.size() > MAX_STAGES || spend(values, MAX_BYTES, 0) < 0) {
            throw new Refusal("the pipeline would be too large for MongoDB");
        }
    }

    /** What is left of a budget of bytes after the values; negative as soon as it runs out. */
    private static long spend(Collection<? extends BsonValue> values, long budget, int depth) {
        long left = depth > MAX_DEPTH ? -1 : budget;
        for (BsonValue value : values) {
            if (left < 0) {
                break;
            }
            left -= BYTES_PER_VALUE
                    + (value.isString() ? 3L * value.asString().getValue().length() : 0);
            if (value.isDocument() || value.isArray()) {
                left = spend(
                        value.isArray() ? value.asArray() : value.asDocument().values(), left, depth + 1);
            }
        }
        return left;
    }

    private static String columnName(int index) {
        return "c" + index;
    }
}
