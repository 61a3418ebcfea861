package dev.mullion.connectors.mongo.pipeline;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.bson.BsonDocument;

/**
 * An aggregation, and how to read what it gives.
 *
 * @param table what it runs on; nothing when its first stage holds its documents
 * @param others where in each result to look for fields that the table lacks: in the object of this name, or if that is
 *     empty, in the result itself
 */
public record Pipeline(
        Optional<MongoTable> table, List<BsonDocument> stages, List<Output> outputs, Optional<String> others) {
    /** A column of the result, by the name of its field. */
    public record Output(String field, FieldReading reading) {}

    /** The stages as relaxed extended JSON. */
    public String json() {
        return stages.stream().map(BsonDocument::toJson).collect(Collectors.joining(", ", "[", "]"));
    }
}
