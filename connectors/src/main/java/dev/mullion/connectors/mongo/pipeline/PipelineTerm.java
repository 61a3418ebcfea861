package dev.mullion.connectors.mongo.pipeline;

import dev.mullion.plan.type.Kind;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.bson.BsonValue;

/**
 * A column or an expression, over the documents of the pipeline's last stage.
 *
 * @param bson a stored value as it is, if there is a reading; otherwise null or a value of the type
 * @param place where the value is in those documents, while they are still the collection's own
 */
record PipelineTerm(RelDataType type, BsonValue bson, Optional<Stored> stored, Optional<Place> place) {
    /** A field of a table, which is checked only when something computes on it. */
    record Stored(MongoTable table, List<String> path, FieldReading reading) {}

    /** A dotted path that an index could cover. */
    record Place(String path, FieldReading reading) {}

    static PipelineTerm computed(RelDataType type, BsonValue value) {
        return new PipelineTerm(type, value, Optional.empty(), Optional.empty());
    }

    static PipelineTerm field(MongoTable table, List<String> path, RelDataType type, BsonValue bson, boolean inPlace) {
        FieldReading reading = table.reading(path, type);
        return new PipelineTerm(
                type,
                bson,
                Optional.of(new Stored(table, path, reading)),
                Optional.of(new Place(String.join(".", path), reading))
                        .filter(_place -> inPlace && path.stream().allMatch(PipelineSyntax::isPlain)));
    }

    Kind kind() {
        return Kind.of(type);
    }

    /** Null or a value of the type; never missing. */
    BsonValue value() {
        return stored.map(field -> FieldChecks.checked(bson, field.reading())).orElse(bson);
    }

    FieldReading reading() {
        return stored.map(Stored::reading).orElseGet(() -> FieldReading.computed(type));
    }

    /** The same column once a stage has put it into a field of its own. */
    PipelineTerm movedTo(String field) {
        return new PipelineTerm(type, PipelineSyntax.text("$" + field), stored, Optional.empty());
    }

    /** A value that compares with constants as this one does, so that its place still narrows a filter. */
    PipelineTerm widened(RelDataType other, BsonValue value) {
        return new PipelineTerm(other, value, Optional.empty(), place);
    }
}
