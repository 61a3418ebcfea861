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
import dev.mullion.engine.scope.Daemons;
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
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonNull;
import org.bson.BsonValue;
import org.bson.RawBsonDocument;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The rows of one aggregation. The driver is called on another thread, since only the server can end its wait; a
 * cancel wakes the reader at once, and kills the aggregation's session.
 */
final class MongoStream implements BatchStream {
    private static final Logger LOG = LoggerFactory.getLogger(MongoStream.class);
    private static final Collation SIMPLE = Collation.builder().locale("simple").build();
    private static final int KILL_ATTEMPTS = 20;

    /** After a field that the sample missed, how many more documents are searched for others. */
    private static final int SEARCHED = 50_000;

    private static final long KILL_PAUSE_MILLIS = 250;
    private static final ExecutorService THREADS = Daemons.pool("mongodb");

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
            THREADS.execute(this::release);
        }
    }

    private <T> T await(Supplier<T> call) {
        scope.check();
        if (closed.get()) {
            throw ErrorCode.CANCELLED.error("the query was closed");
        }
        CompletableFuture<T> running =
                CompletableFuture.supplyAsync(() -> deployment.ask(scope, () -> learning(call)), THREADS);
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
                THREADS);
        return true;
    }

    private Batch read() {
        FetchedAhead documents = Objects.requireNonNull(cursor);
        List<Pipeline.Output> outputs = pipeline.outputs();
        Batch batch = new Batch(Each.map(outputs, output -> output.reading().type()));
        while (!batch.isFull() && documents.hasNext()) {
            BsonDocument document = documents.next();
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
        quietly(() -> Optional.ofNullable(cursor).ifPresent(FetchedAhead::close));
        quietly(() -> Optional.ofNullable(session).ifPresent(ClientSession::close));
    }

    /** A kill can overtake the command that it is meant for, so it is repeated while the call lasts. */
    private void awaitKilled(CompletableFuture<?> call) {
        for (int attempt = 0; attempt < KILL_ATTEMPTS && !call.isDone(); attempt++) {
            quietly(this::kill);
            call.handle((_result, _failure) -> true)
                    .completeOnTimeout(false, KILL_PAUSE_MILLIS, TimeUnit.MILLISECONDS)
                    .join();
        }
        call.handle((_result, _failure) -> true).join();
    }

    /** Any user may kill a session of their own. The command goes where the reads go. */
    private void kill() {
        ClientSession own = session;
        if (own != null) {
            MongoDatabase admin = deployment.client().getDatabase("admin");
            BsonArray sessions = new BsonArray(List.of(own.getServerSession().getIdentifier()));
            own.getServerSession().markDirty();
            admin.runCommand(new BsonDocument("killSessions", sessions), admin.getReadPreference());
        }
    }

    private static void quietly(Runnable step) {
        try {
            step.run();
        } catch (MongoException | IllegalStateException failure) {
            LOG.debug(
                    "Could not release a MongoDB cursor: {}", failure.getClass().getName());
        }
    }
}
