package dev.mullion.connectors.mongo;

import dev.mullion.connectors.document.BsonValues;
import dev.mullion.connectors.document.TypeCensus;
import dev.mullion.connectors.mongo.pipeline.MongoTable;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.source.CatalogCache;
import dev.mullion.plan.SourceTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.bson.BsonValue;

/** What queries have met in a source's collections that the samples missed. Every later sample has it added. Thread-safe. */
final class SampleLessons {
    private final Map<List<String>, TypeCensus> met = new HashMap<>(); // guarded by this
    private final CatalogCache catalog;

    SampleLessons(CatalogCache catalog) {
        this.catalog = catalog;
    }

    synchronized void addTo(TypeCensus sample, String database, String collection) {
        Optional.ofNullable(met.get(List.of(database, collection))).ifPresent(sample::merge);
    }

    synchronized boolean hasLearnedOf(SourceTable table, String field) {
        return Optional.ofNullable(met.get(List.of(table.schema(), table.name())))
                .filter(found -> found.fields().containsKey(field))
                .isPresent();
    }

    /** The failure of a query for every field, which has met others in these documents. */
    MullionException newFields(MongoTable table, TypeCensus found) {
        learn(table, found);
        String names = found.fields().keySet().stream().limit(5).collect(Collectors.joining(", "));
        return missed(table, "the field " + names);
    }

    static MullionException missed(MongoTable table, String what) {
        return ErrorCode.MISFIT.passing("the sample of " + table.source() + "." + table.name() + " missed " + what
                + "; a server has it on the next run, and declaring it under columns settles that for good");
    }

    /** Learns a value, and gives the table that its sample and that would show. */
    MongoTable widen(MongoTable table, List<String> path, BsonValue value) {
        learn(table, counted(path, value));
        return seenWith(table, counted(path, value));
    }

    /** The failure of a query that met a misfit: a passing one, if a wider type holds it and all that was seen before. */
    MullionException misfit(MongoTable table, List<String> path, BsonValue value, MullionException failure) {
        TypeCensus found = counted(path, value);
        if (!seenWith(table, found).holds(path, value) || table.holds(path, value)) {
            return failure;
        }
        learn(table, found);
        return ErrorCode.MISFIT.passing(failure.detail().replaceFirst("; on_misfit.*", "")
                + "; a server has a wider type on the next run, and declaring one under columns settles that for good");
    }

    private static TypeCensus counted(List<String> path, BsonValue value) {
        TypeCensus found = new TypeCensus();
        TypeCensus place = found;
        for (String step : path) {
            place = place.field(step);
        }
        BsonValues.count(value, place);
        return found;
    }

    private static MongoTable seenWith(MongoTable table, TypeCensus found) {
        TypeCensus wider = new TypeCensus();
        wider.merge(table.census());
        wider.merge(found);
        return table.seenAs(wider);
    }

    private synchronized void learn(MongoTable table, TypeCensus found) {
        met.computeIfAbsent(List.of(table.schema(), table.name()), _name -> new TypeCensus())
                .merge(found);
        catalog.clear();
    }
}
