package dev.mullion.connectors.mongo;

import dev.mullion.connectors.catalog.CatalogCache;
import dev.mullion.connectors.document.BsonValues;
import dev.mullion.connectors.document.Census;
import dev.mullion.connectors.mongo.pipeline.MongoTable;
import dev.mullion.dialects.plan.Table;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.bson.BsonValue;

/** What queries have met in a source's collections that the samples missed. Every later sample has it added. Thread-safe. */
final class Lessons {
    private final Map<List<String>, Census> met = new HashMap<>(); // guarded by this
    private final CatalogCache catalog;

    Lessons(CatalogCache catalog) {
        this.catalog = catalog;
    }

    synchronized void addTo(Census sample, String database, String collection) {
        Optional.ofNullable(met.get(List.of(database, collection))).ifPresent(sample::merge);
    }

    synchronized boolean hasLearnedOf(Table table, String field) {
        return Optional.ofNullable(met.get(List.of(table.schema(), table.name())))
                .filter(found -> found.fields().containsKey(field))
                .isPresent();
    }

    /** The failure of a query for every field, which has met others in these documents. */
    MullionException newFields(MongoTable table, Census found) {
        learn(table, found);
        String names = found.fields().keySet().stream().limit(5).collect(Collectors.joining(", "));
        return missed(table, "the field " + names);
    }

    static MullionException missed(MongoTable table, String what) {
        return MullionException.passing(
                ErrorCode.MISFIT,
                "the sample of " + table.source() + "." + table.name() + " missed " + what
                        + "; a server has it on the next run, and declaring it under columns settles that for good");
    }

    /** Learns a value, and gives the table that its sample and that would show. */
    MongoTable widen(MongoTable table, List<String> path, BsonValue value) {
        learn(table, counted(path, value));
        return seenWith(table, counted(path, value));
    }

    /** The failure of a query that met a misfit: a passing one, if a wider type holds it and all that was seen before. */
    MullionException misfit(MongoTable table, List<String> path, BsonValue value, MullionException failure) {
        Census found = counted(path, value);
        if (!seenWith(table, found).holds(path, value) || table.holds(path, value)) {
            return failure;
        }
        learn(table, found);
        return MullionException.passing(
                ErrorCode.MISFIT,
                failure.detail().replaceFirst("; on_misfit.*", "")
                        + "; a server has a wider type on the next run, and declaring one under columns settles that for good");
    }

    private static Census counted(List<String> path, BsonValue value) {
        Census found = new Census();
        Census place = found;
        for (String step : path) {
            place = place.field(step);
        }
        BsonValues.count(value, place);
        return found;
    }

    private static MongoTable seenWith(MongoTable table, Census found) {
        Census wider = new Census();
        wider.merge(table.census());
        wider.merge(found);
        return table.seenAs(wider);
    }

    private synchronized void learn(MongoTable table, Census found) {
        met.computeIfAbsent(List.of(table.schema(), table.name()), _name -> new Census())
                .merge(found);
        catalog.clear();
    }
}
