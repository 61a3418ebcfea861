package dev.mullion.connectors.mongo.pipeline;

import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.NAN;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.NULL;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.call;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.text;

import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.bson.BsonArray;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonDouble;
import org.bson.BsonObjectId;
import org.bson.BsonRegularExpression;
import org.bson.BsonValue;
import org.bson.types.ObjectId;

/**
 * A condition in the query language, which an index can serve. It is looser than ours (it looks into arrays, and knows
 * no column types), so it keeps every document that the condition does and perhaps more; the exact test follows it.
 */
record IndexMatch(TermWriter terms) {
    private static final Pattern HEX_ID = Pattern.compile("[0-9a-f]{24}");
    private static final Pattern CONVERTED = Pattern.compile("-?\\d+|true|false");

    /** More than a number moves when it is read as a double, or from one. */
    private static final double ROUNDING = 1e-14;

    /** A test, and the one field that it reads, if there is only one. */
    private record Test(Optional<PipelineTerm.Place> place, BsonDocument query) {}

    /** The tests for a filter's condition, all of which must hold; possibly none. */
    List<BsonDocument> of(RexNode condition) {
        Map<Optional<PipelineTerm.Place>, List<BsonDocument>> byField = new LinkedHashMap<>();
        for (RexNode conjunct : Expressions.conjuncts(condition)) {
            test(conjunct)
                    .ifPresent(test -> byField.computeIfAbsent(test.place(), _place -> new ArrayList<>())
                            .add(test.query()));
        }
        List<BsonDocument> tests = new ArrayList<>();
        byField.forEach((place, queries) ->
                tests.add(place.map(field -> withMisfits(field, all(queries))).orElseGet(() -> all(queries))));
        return tests;
    }

    static BsonDocument all(List<BsonDocument> queries) {
        return queries.size() == 1 ? queries.get(0) : call("$and", queries);
    }

    private static BsonDocument any(List<BsonDocument> queries) {
        return queries.size() == 1 ? queries.get(0) : call("$or", queries);
    }

    /** Lets through the values of other types, which an index keeps apart too, so that the exact test reports them. */
    private static BsonDocument withMisfits(PipelineTerm.Place place, BsonDocument query) {
        if (place.reading().misfitAsNull()
                && !(place.reading().widensForNumbers()
                        && Kind.of(place.reading().type()) == Kind.TEXT)) {
            return query;
        }
        List<String> others = new ArrayList<>(List.of("number", "string", "objectId", "bool", "date", "object"));
        others.removeAll(
                switch (Carrier.of(place.reading().type())) {
                    case INTEGER, BIGINT, DECIMAL, REAL, DOUBLE -> List.of("number");
                    case TEXT ->
                        Types.holdsJson(place.reading().type()) ? List.copyOf(others) : List.of("string", "objectId");
                    case BOOLEAN -> List.of("bool");
                    case DATE, TIME, TIMESTAMP, INSTANT -> List.of("date");
                    case BINARY -> List.<String>of();
                });
        return others.isEmpty()
                ? query
                : any(List.of(query, on(place, "$type", new BsonArray(Each.map(others, PipelineSyntax::text)))));
    }

    private Optional<Test> test(RexNode condition) {
        List<RexNode> operands = Expressions.operands(condition);
        if (Expressions.is(condition, Form.OR)) {
            List<List<BsonDocument>> branches = Each.map(operands, this::of);
            return branches.contains(List.<BsonDocument>of())
                    ? Optional.empty()
                    : Optional.of(new Test(Optional.empty(), any(Each.map(branches, IndexMatch::all))));
        }
        if (Expressions.is(condition, Form.IN)) {
            return at(operands.get(0), place -> in(place, operands));
        }
        if (Expressions.is(condition, Form.IS_NULL)) {
            return at(
                    operands.get(0),
                    place -> place.reading().misfitAsNull()
                            ? Optional.empty()
                            : Optional.of(any(List.of(on(place, "$eq", NULL), on(place, "$type", text("undefined"))))));
        }
        if (Expressions.is(condition, Scalar.LIKE)) {
            return at(
                    operands.get(0),
                    place -> startsWith(place, LikePattern.of(condition).prefix()));
        }
        if (Expressions.form(condition).isEmpty()) {
            return at(condition, place -> Optional.of(on(place, "$eq", BsonBoolean.TRUE)));
        }
        return Comparison.of(condition).flatMap(against -> at(against.operand(), place -> compare(place, against)));
    }

    private Optional<Test> at(RexNode operand, Function<PipelineTerm.Place, Optional<BsonDocument>> query) {
        return terms.term(operand)
                .place()
                .flatMap(place -> query.apply(place).map(found -> new Test(Optional.of(place), found)));
    }

    private static Optional<BsonDocument> in(PipelineTerm.Place place, List<RexNode> operands) {
        List<BsonValue> points = new ArrayList<>();
        List<BsonDocument> ranges = new ArrayList<>();
        for (RexNode candidate : operands.subList(1, operands.size())) {
            Optional<BsonDocument> equal =
                    Comparison.of(operands.get(0), Form.EQUALS, candidate).flatMap(against -> compare(place, against));
            if (equal.isEmpty()) {
                return Optional.empty();
            }
            BsonDocument test = equal.get().getDocument(place.path());
            if (test.containsKey("$in")) {
                points.addAll(test.getArray("$in"));
            } else if (test.containsKey("$eq")) {
                points.add(test.get("$eq"));
            } else {
                ranges.add(equal.get());
            }
        }
        if (!points.isEmpty()) {
            ranges.add(on(place, "$in", new BsonArray(points)));
        }
        return Optional.of(any(ranges));
    }

    private static Optional<BsonDocument> compare(PipelineTerm.Place place, Comparison against) {
        if (against.form() == Form.NOT_EQUALS) {
            return Optional.empty();
        }
        if (against.constant() instanceof String text) {
            return compareText(place, against.form(), text);
        }
        boolean exact = Kind.of(place.reading().type()).isInteger() && !(against.constant() instanceof Double);
        if (against.constant() instanceof Number number && !exact) {
            return compareRounded(place, against.form(), number.doubleValue());
        }
        return Optional.of(on(place, Comparison.operator(against.form()), against.bson()));
    }

    private static Optional<BsonDocument> compareText(PipelineTerm.Place place, Form form, String text) {
        String operator = Comparison.operator(form);
        Optional<BsonValue> id =
                Optional.of(text).filter(HEX_ID.asMatchPredicate()).map(hex -> new BsonObjectId(new ObjectId(hex)));
        boolean declared = place.reading().mode() == FieldReading.Mode.DECLARED;
        if (form == Form.EQUALS) {
            return declared && CONVERTED.matcher(text).matches()
                    ? Optional.empty()
                    : Optional.of(id.map(other -> on(place, "$in", new BsonArray(List.of(text(text), other))))
                            .orElseGet(() -> on(place, operator, text(text))));
        }
        BsonDocument others = id.filter(_id -> !declared)
                .map(other -> on(place, operator, other))
                .orElseGet(() -> notStrings(place));
        return Optional.of(any(List.of(on(place, operator, text(text)), others)));
    }

    private static Optional<BsonDocument> startsWith(PipelineTerm.Place place, String prefix) {
        return prefix.isEmpty()
                ? Optional.empty()
                : Optional.of(any(List.of(
                        new BsonDocument(place.path(), new BsonRegularExpression("^" + prefix)), notStrings(place))));
    }

    /** The values that are read as text without being strings. */
    private static BsonDocument notStrings(PipelineTerm.Place place) {
        Stream<String> types = place.reading().mode() == FieldReading.Mode.DECLARED
                ? Stream.of("objectId", "number", "bool")
                : Stream.of("objectId");
        return on(place, "$type", new BsonArray(types.map(PipelineSyntax::text).toList()));
    }

    /** The stored number may lie a little off the one that it is read as. */
    private static Optional<BsonDocument> compareRounded(PipelineTerm.Place place, Form form, double number) {
        if (!Double.isFinite(number)) {
            return Optional.empty();
        }
        RelDataType type = place.reading().type();
        double margin = Math.abs(number) * ROUNDING
                + (Kind.of(type) == Kind.DECIMAL ? Math.pow(10, -type.getScale()) : Double.MIN_NORMAL);
        BsonDocument from = on(place, "$gte", new BsonDouble(number - margin));
        BsonDocument to = on(place, "$lte", new BsonDouble(number + margin));
        if (form == Form.EQUALS) {
            from.getDocument(place.path()).putAll(to.getDocument(place.path()));
            return Optional.of(from);
        }
        if (form == Form.LESS || form == Form.LESS_OR_EQUAL) {
            return Optional.of(to);
        }
        return Optional.of(Kind.of(type) == Kind.DOUBLE ? any(List.of(from, on(place, "$eq", NAN))) : from);
    }

    private static BsonDocument on(PipelineTerm.Place place, String operator, BsonValue value) {
        return new BsonDocument(place.path(), new BsonDocument(operator, value));
    }
}
