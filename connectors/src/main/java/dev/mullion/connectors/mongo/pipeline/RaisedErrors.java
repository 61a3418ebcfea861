package dev.mullion.connectors.mongo.pipeline;

import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.call;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.choose;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.convert;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.hasType;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.literal;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.number;
import static dev.mullion.connectors.mongo.pipeline.PipelineSyntax.text;

import com.google.common.base.Splitter;
import dev.mullion.dialects.capability.Fault;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.bson.BsonArray;
import org.bson.BsonBoolean;
import org.bson.BsonDateTime;
import org.bson.BsonDecimal128;
import org.bson.BsonDocument;
import org.bson.BsonDouble;
import org.bson.BsonInt64;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.bson.types.Decimal128;

/** A pipeline has no operator that fails, so it converts a message to a number, and the server's error quotes it. */
public final class RaisedErrors {
    private static final String END = " (end of message)";
    private static final Pattern MESSAGE = Pattern.compile(
            "(?s)mullion (MISFIT|OVERFLOW) (?<type>\\w+) (?<path>[\\w.=-]*): (?<detail>.*?)" + Pattern.quote(END));
    private static final Pattern QUOTED = Pattern.compile("(?s) holds '(.*?)', which is not ");
    private static final int SHOWN_LENGTH = 80;

    private RaisedErrors() {}

    /** The fault that a server's message tells of, if a pipeline of ours raised it. */
    public static Optional<Fault.Found> in(String message) {
        Matcher parts = MESSAGE.matcher(message);
        return parts.find()
                ? Optional.of(new Fault.Found(Fault.valueOf(parts.group(1)), parts.group("detail")))
                : Optional.empty();
    }

    /** A value like one that did not fit the type of the field at a path. */
    public record Misfit(List<String> path, BsonValue value) {}

    public static Optional<Misfit> misfitIn(String message) {
        Matcher parts = MESSAGE.matcher(message);
        Matcher quoted = QUOTED.matcher(message);
        if (!parts.find() || parts.group("path").isEmpty() || !quoted.find()) {
            return Optional.empty();
        }
        List<String> path = Splitter.on('.')
                .splitToStream(parts.group("path"))
                .map(step -> new String(Base64.getUrlDecoder().decode(step), StandardCharsets.UTF_8))
                .toList();
        String text = quoted.group(1);
        BsonValue value = switch (parts.group("type")) {
            case "int", "long" -> new BsonInt64(Long.parseLong(text));
            case "double" -> new BsonDouble(Double.parseDouble(text));
            case "decimal" -> new BsonDecimal128(Decimal128.parse(text));
            case "bool" -> BsonBoolean.valueOf(Boolean.parseBoolean(text));
            case "string" -> new BsonString(text);
            case "date" -> new BsonDateTime(0);
            case "object" -> new BsonDocument();
            case "array" -> new BsonArray();
            default -> null;
        };
        return Optional.ofNullable(value).map(found -> new Misfit(path, found));
    }

    /**
     * Fails, quoting a value. The server computes constants before it runs anything, even in a branch that is never
     * taken, so the message holds an empty text that depends on the document.
     */
    static BsonValue error(Fault fault, String before, BsonValue value, String after) {
        return error(fault, List.of(), before, value, after);
    }

    /** The same for the value of a stored field. */
    static BsonValue error(Fault fault, List<String> path, String before, BsonValue value, String after) {
        String place = path.stream()
                .map(step -> Base64.getUrlEncoder().encodeToString(step.getBytes(StandardCharsets.UTF_8)))
                .collect(Collectors.joining("."));
        BsonValue kind = call("$concat", text("an "), call("$type", value));
        BsonValue shown =
                choose(hasType(value, "array", "object"), kind, convert(value, "string", call("$type", value)));
        return call(
                "$toInt",
                call(
                        "$concat",
                        literal("mullion " + fault + " "),
                        call("$type", value),
                        literal(" " + place + ": " + before + "'"),
                        call("$substrCP", shown, number(0), number(SHOWN_LENGTH)),
                        call("$substrCP", call("$type", text("$_id")), number(0), number(0)),
                        literal("'" + after + END)));
    }
}
