package dev.mullion.connectors.mongo;

import com.mongodb.MongoCommandException;
import com.mongodb.MongoExecutionTimeoutException;
import com.mongodb.client.MongoCollection;
import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.connectors.config.TableConfig;
import dev.mullion.connectors.document.BsonValues;
import dev.mullion.connectors.document.ObservedType;
import dev.mullion.connectors.document.TypeCensus;
import dev.mullion.connectors.mongo.pipeline.FieldSearch;
import dev.mullion.connectors.mongo.pipeline.MongoTable;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.plan.DocumentTable;
import dev.mullion.plan.Each;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonString;
import org.bson.BsonValue;

/** Finds what a deployment holds. A sample is the documents at both ends, so that it is the same each time. */
record Sampler(SourceConfig config, Deployment deployment, SampleLessons lessons, QueryScope scope) {
    private static final Set<String> INTERNAL_DATABASES = Set.of("admin", "config", "local");
    private static final int UNAUTHORIZED = 13;
    private static final int SEARCH_SECONDS = 60;

    List<String> databases() {
        List<String> listed = deployment.ask(
                scope,
                () -> deployment
                        .client()
                        .listDatabases(BsonDocument.class)
                        .nameOnly(true)
                        .authorizedDatabasesOnly(true)
                        .map(database -> database.getString("name").getValue())
                        .into(new ArrayList<>()));
        return Stream.concat(
                        Stream.of(deployment.defaultDatabase()),
                        listed.stream().filter(name -> !INTERNAL_DATABASES.contains(name)))
                .distinct()
                .sorted()
                .toList();
    }

    List<String> collections(String database) {
        List<String> listed = deployment.ask(
                scope,
                () -> deployment
                        .client()
                        .getDatabase(database)
                        .listCollectionNames()
                        .authorizedCollections(true)
                        .into(new ArrayList<>()));
        return listed.stream()
                .filter(name -> !name.startsWith("system.") && config.shows(database, name))
                .sorted()
                .toList();
    }

    MongoTable table(String database, String name) {
        TableConfig options = config.table(database, name);
        if (options.sql().isPresent()) {
            throw ErrorCode.CONFIG.error(config + ": sql cannot define a table of MongoDB; make a view there");
        }
        return deployment.ask(scope, () -> {
            BsonDocument listing = listing(database, name);
            boolean view = !listing.getString("type", new BsonString("collection"))
                    .getValue()
                    .equals("collection");
            boolean collated =
                    view && listing.getDocument("options", new BsonDocument()).containsKey("collation");
            MongoCollection<BsonDocument> collection = collection(database, name);
            TypeCensus census = new TypeCensus();
            collection.find().limit(config.sampleSize()).forEach(document -> BsonValues.count(document, census));
            OptionalLong rows = OptionalLong.of(census.total());
            if (census.total() == 0) {
                census.field("_id");
            } else if (census.total() == config.sampleSize()) {
                rows = view ? OptionalLong.empty() : OptionalLong.of(collection.estimatedDocumentCount());
                sampleNewest(collection, rows.orElse(0) - census.total(), census);
            }
            lessons.addTo(census, database, name);
            return new MongoTable(
                    config.name(),
                    database,
                    name,
                    options,
                    census,
                    MongoTable.columnsOf(census, options),
                    rows,
                    collated,
                    false);
        });
    }

    private void sampleNewest(MongoCollection<BsonDocument> collection, long unseen, TypeCensus census) {
        if (unseen > 0) {
            collection
                    .find()
                    .hint(new BsonDocument("$natural", new BsonInt32(-1)))
                    .limit((int) Math.min(unseen, config.sampleSize()))
                    .forEach(document -> BsonValues.count(document, census));
        }
    }

    /** A user who may not see a collection's options is taken to read a plain one; the server refuses if not. */
    private BsonDocument listing(String database, String name) {
        try {
            BsonDocument found = deployment
                    .client()
                    .getDatabase(database)
                    .listCollections(BsonDocument.class)
                    .filter(new BsonDocument("name", new BsonString(name)))
                    .first();
            return Objects.requireNonNullElseGet(found, BsonDocument::new);
        } catch (MongoCommandException refusal) {
            if (refusal.getErrorCode() == UNAUTHORIZED) {
                return new BsonDocument();
            }
            throw refusal;
        }
    }

    /** Samples the documents that have the field. Only that field is learnt, so that no other column changes. */
    Optional<DocumentTable> search(MongoTable table, List<String> parents, String name, boolean exactCase) {
        List<BsonDocument> stages = FieldSearch.stages(parents, name, exactCase, config.sampleSize());
        List<String> path = Each.concat(parents, List.of(name));
        TypeCensus wider = new TypeCensus();
        wider.merge(table.census());
        AtomicBoolean found = new AtomicBoolean();
        Sessions.askStoppably(deployment, scope, session -> {
            try {
                collection(table.schema(), table.name())
                        .aggregate(session, stages)
                        .maxTime(SEARCH_SECONDS, TimeUnit.SECONDS)
                        .forEach(document -> found.compareAndSet(false, learn(document, wider, path, exactCase)));
            } catch (MongoExecutionTimeoutException _slow) {
                throw ErrorCode.TIMEOUT.error("the sample of " + table.source() + "." + table.name() + " has no field "
                        + String.join(".", path) + ", and looking for it took more than " + SEARCH_SECONDS
                        + " seconds; if it exists, declare it under columns");
            }
            return found;
        });
        return found.get() ? Optional.of(table.seenAs(wider)) : Optional.empty();
    }

    private static boolean learn(BsonValue value, TypeCensus place, List<String> path, boolean exactCase) {
        boolean found = false;
        if (value.isArray()) {
            for (BsonValue element : value.asArray()) {
                found |= learn(element, place.element(), path, exactCase);
            }
        } else if (value.isDocument()) {
            // Where only nulls were seen, this makes the place one of objects.
            place.add(ObservedType.OBJECT, place.total() == 0 ? 1 : 0);
            for (Map.Entry<String, BsonValue> member : value.asDocument().entrySet()) {
                String name = member.getKey();
                if (path.size() > 1 && name.equals(path.get(0))) {
                    TypeCensus inner = place.field(name);
                    inner.add(
                            ObservedType.ARRAY,
                            inner.total() == 0 && member.getValue().isArray() ? 1 : 0);
                    found |= learn(member.getValue(), inner, path.subList(1, path.size()), exactCase);
                } else if (path.size() == 1
                        && (exactCase ? name.equals(path.get(0)) : name.equalsIgnoreCase(path.get(0)))) {
                    BsonValues.count(member.getValue(), place.field(name));
                    found = true;
                }
            }
        }
        return found;
    }

    private MongoCollection<BsonDocument> collection(String database, String name) {
        return deployment.client().getDatabase(database).getCollection(name, BsonDocument.class);
    }
}
