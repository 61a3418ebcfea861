package dev.mullion.connectors.mongo.pipeline;

import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.call;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.choose;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.hasType;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.literal;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.member;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.number;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.text;

import java.util.List;
import java.util.stream.Collectors;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonValue;

/** The pipeline that finds documents with a field, in any case of its name and through arrays. */
public final class FieldSearch {
    private static final BsonValue ITEM = text("$$this");

    private FieldSearch() {}

    public static List<BsonDocument> stages(List<String> parents, String name, boolean exactCase, int most) {
        BsonValue objects = new BsonArray(List.of(text("$$ROOT")));
        for (String parent : parents) {
            BsonValue members = flattened(flattened(each(objects, member("$$this", parent))));
            objects = call("$filter", new BsonDocument("input", members).append("cond", hasType(ITEM, "object")));
        }
        BsonValue fields = parents.isEmpty()
                ? call("$objectToArray", text("$$ROOT"))
                : flattened(each(objects, call("$objectToArray", ITEM)));
        BsonValue found = call("$anyElementTrue", each(fields, isNamed(text("$$this.k"), name, exactCase)));
        return List.of(call("$match", call("$expr", found)), call("$limit", number(most)));
    }

    /** A regular expression is several times slower, but only it knows the case of letters outside ASCII. */
    private static BsonValue isNamed(BsonValue key, String name, boolean exactCase) {
        if (exactCase) {
            return call("$eq", key, literal(name));
        }
        if (name.chars().allMatch(unit -> unit < 128)) {
            return call("$eq", call("$strcasecmp", key, literal(name)), number(0));
        }
        String quoted = name.codePoints()
                .mapToObj(point -> "\\x{" + Integer.toHexString(point) + "}")
                .collect(Collectors.joining());
        return call("$regexMatch", new BsonDocument("input", key).append("regex", literal("(?i)^" + quoted + "\\z")));
    }

    private static BsonValue each(BsonValue array, BsonValue body) {
        return call("$map", new BsonDocument("input", array).append("in", body));
    }

    private static BsonValue flattened(BsonValue array) {
        BsonValue items = choose(hasType(ITEM, "array"), ITEM, new BsonArray(List.of(ITEM)));
        return call(
                "$reduce",
                new BsonDocument("input", array)
                        .append("initialValue", new BsonArray())
                        .append("in", call("$concatArrays", text("$$value"), items)));
    }
}
