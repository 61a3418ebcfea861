package dev.mullion.connectors.mongo;

import com.google.common.collect.Iterators;
import com.mongodb.MongoException;
import com.mongodb.client.AggregateIterable;
import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.Collation;
import dev.mullion.connectors.document.BsonValues;
import dev.mullion.connectors.document.TypeCensus;
import dev.mullion.connectors.mongo.pipeline.FieldReading;
import dev.mullion.connectors.mongo.pipeline.MongoTable;
import dev.mullion.connectors.mongo.pipeline.Pipeline;
import dev.mullion.connectors.mongo.pipeline.RaisedErrors;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Kind;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.bson.BsonDocument;
import org.bson.BsonNull;
import org.bson.BsonValue;
import org.bson.RawBsonDocument;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one aggregation. The driver is called on another thread, since only the server can end its wait; a
 * cancel wakes the reader at once, and kills the aggregation's session.
 */
final class MongoStream implements BatchStream {
    private static final Collation SIMPLE = Collation.builder().locale("simple").build();

    /** After a field that the sample missed, how many more documents are searched for others. */
    private static final int SEARCHED = 50_000;

    private final Deployment deployment;
    private final SampleLessons lessons;
    private final Pipeline pipeline;
    private final QueryScope scope;
    private final AtomicBoolean closed = new AtomicBoolean();

    // Each is written by one driver call at a time.
    private volatile @Nullable ClientSession session;
    private volatile @Nullable FetchedAhead cursor;
    private volatile @Nullable MongoTable widened;
    private volatile CompletableFuture<?> lastCall = CompletableFuture.completedFuture(true);

    private MongoStream(Deployment deployment, SampleLessons lessons, Pipeline pipeline, QueryScope scope) {
        this.deployment = deployment;
        this.lessons = lessons;
        this.pipeline = pipeline;
        this.scope = scope;
    }

    static MongoStream open(Deployment deployment, SampleLessons lessons, Pipeline pipeline, QueryScope scope) {
        MongoStream stream = new MongoStream(deployment, lessons, pipeline, scope);
        try {
            stream.await(stream::start);
            return stream;
        } catch (RuntimeException failure) {
            stream.close();
            throw failure;
        }
    }

    @Override
    public @Nullable Batch next() {
        Batch batch = await(this::read);
        return batch.size() == 0 ? null : batch;
    }

    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            Sessions.THREADS.execute(this::release);
        }
    }

    private <T> T await(Supplier<T> call) {
        scope.check();
        if (closed.get()) {
            throw ErrorCode.CANCELLED.error("the query was closed");
        }
        CompletableFuture<T> running =
                CompletableFuture.supplyAsync(() -> deployment.ask(scope, () -> learning(call)), Sessions.THREADS);
        lastCall = running;
        CompletableFuture<T> waiting = running.copy();
        QueryScope.Registration registration = scope.onCancel(() -> {
            waiting.cancel(false);
            close();
        });
        try (registration) {
            return waiting.join();
        } catch (CancellationException | CompletionException failure) {
            scope.check();
            throw MullionException.of(Objects.requireNonNullElse(failure.getCause(), failure));
        }
    }

    private boolean start() {
        ClientSession own = deployment.client().startSession();
        session = own;
        MongoDatabase database = deployment
                .client()
                .getDatabase(pipeline.table().map(MongoTable::schema).orElse(deployment.defaultDatabase()));
        AggregateIterable<RawBsonDocument> aggregation = pipeline.table()
                .map(table ->
                        database.getCollection(table.name()).aggregate(own, pipeline.stages(), RawBsonDocument.class))
                .orElseGet(() -> database.aggregate(own, pipeline.stages(), RawBsonDocument.class));
        boolean collated = pipeline.table().filter(MongoTable::collated).isPresent();
        cursor = new FetchedAhead(
                aggregation
                        .collation(collated ? null : SIMPLE)
                        .allowDiskUse(true)
                        .batchSize(4 * Batch.MAX_ROWS)
                        .cursor(),
                Sessions.THREADS);
        return true;
    }

    private Batch read() {
        FetchedAhead documents = Objects.requireNonNull(cursor);
        List<Pipeline.Output> outputs = pipeline.outputs();
        Batch batch = new Batch(Each.map(outputs, output -> output.reading().type()));
        while (!batch.isFull() && documents.hasNext()) {
            BsonDocument document = Objects.requireNonNull(documents.next());
            if (pipeline.others().isPresent()) {
                requireNoOthers(document, documents);
            }
            batch.addRow();
            for (int column = 0; column < outputs.size(); column++) {
                Pipeline.Output output = outputs.get(column);
                batch.set(column, read(output.reading(), document.get(output.field(), BsonNull.VALUE)));
            }
        }
        return batch;
    }

    private @Nullable Object read(FieldReading reading, BsonValue value) {
        try {
            if (Kind.of(reading.type()).isNested()) {
                watchParts(reading, value);
            }
            return reading.read(value);
        } catch (MullionException misfit) {
            throw pipeline.table()
                    .filter(_table -> reading.mode() != FieldReading.Mode.COMPUTED && !misfit.isPassing())
                    .map(table -> lessons.misfit(table, reading.path(), value, misfit))
                    .orElse(misfit);
        }
    }

    /**
     * A nested number that outgrows its type fails the query only if it is used, and the lesson is then ready. A part that would be read as
     * NULL, or as its text, fails it at once.
     */
    private void watchParts(FieldReading reading, BsonValue value) {
        MongoTable table = widened == null ? pipeline.table().orElseThrow() : widened;
        if (table.isOutgrownBy(reading.path(), value, _kind -> true)) {
            widened = lessons.widen(table, reading.path(), value);
            if (table.misfitAsNull() || table.isOutgrownBy(reading.path(), value, Kind.TEXT::equals)) {
                throw SampleLessons.missed(table, "a type inside " + String.join(".", reading.path()));
            }
        }
    }

    private <T> T learning(Supplier<T> call) {
        try {
            return call.get();
        } catch (MongoException failure) {
            throw pipeline.table()
                    .flatMap(table -> RaisedErrors.misfitIn(String.valueOf(failure.getMessage()))
                            .<RuntimeException>map(misfit ->
                                    lessons.misfit(table, misfit.path(), misfit.value(), deployment.explain(failure))))
                    .orElse(failure);
        }
    }

    private void requireNoOthers(BsonDocument document, Iterator<BsonDocument> rest) {
        MongoTable table = pipeline.table().orElseThrow();
        if (table.fields().types().keySet().containsAll(others(document).keySet())) {
            return;
        }
        TypeCensus found = new TypeCensus();
        Iterators.concat(Iterators.singletonIterator(document), Iterators.limit(rest, SEARCHED))
                .forEachRemaining(each -> others(each).forEach((name, value) -> {
                    if (!table.fields().types().containsKey(name)) {
                        BsonValues.count(value, found.field(name));
                    }
                }));
        throw lessons.newFields(table, found);
    }

    private BsonDocument others(BsonDocument result) {
        return pipeline.others()
                .filter(field -> !field.isEmpty())
                .map(result::getDocument)
                .orElse(result);
    }

    private void release() {
        awaitKilled(lastCall);
        Optional.ofNullable(cursor).map(FetchedAhead::stop).ifPresent(this::awaitKilled);
        Sessions.quietly(() -> Optional.ofNullable(cursor).ifPresent(FetchedAhead::close));
        Sessions.quietly(() -> Optional.ofNullable(session).ifPresent(ClientSession::close));
    }

    /** The session may not have been started yet. */
    private void awaitKilled(CompletableFuture<?> call) {
        Sessions.awaitKilled(call, deployment, () -> session);
    }
}
