package dev.mullion.server.postgres;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Streams;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.language.parse.ConnectionStatement;
import dev.mullion.engine.language.parse.Script;
import dev.mullion.engine.session.ResultColumn;
import dev.mullion.engine.session.Signature;
import dev.mullion.engine.value.PostgreSqlType;
import dev.mullion.server.postgres.wire.Replies;
import dev.mullion.server.postgres.wire.WireError;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A statement as a client sent it, and what the client has been told of it. */
final class Prepared {
    private static final Pattern FIRST_WORDS =
            Pattern.compile("(?i)(\\w*+)\\s*+(?:OR\\s++REPLACE\\s++)?((?:CONTINUOUS\\s++)?\\w*+)");
    private static final Set<String> OBJECT_VERBS = Set.of("CREATE", "DROP", "ALTER", "REFRESH");

    private final String sent;
    private final Script.Excerpt script;
    private final Optional<ConnectionStatement> own;
    private final List<Integer> declared;
    private final String tag;
    private final boolean loneQuery;
    private Optional<Signature> signature = Optional.empty();
    private Optional<List<ResultColumn>> told = Optional.empty();

    /**
     * Reads some statements, which run as one.
     *
     * @param sent all the text of the message that held them
     * @param declared the OIDs of the first parameters, or 0 for any whose type the client has left open
     */
    Prepared(String sent, List<Script.Excerpt> statements, List<Integer> declared) {
        this.sent = sent;
        this.declared = declared;
        Script.Excerpt last = statements.isEmpty() ? new Script.Excerpt("", 0) : statements.get(statements.size() - 1);
        int start = statements.isEmpty() ? 0 : statements.get(0).offset();
        this.script = statements.size() > 1 ? new Script.Excerpt(sent.substring(start), start) : last;
        try {
            this.own = statements.size() == 1 ? ConnectionStatement.parse(last.text()) : Optional.empty();
        } catch (MullionException failure) {
            throw Places.moved(failure, sent, start);
        }
        this.tag = tagOf(last.text());
        this.loneQuery = own.isEmpty() && statements.size() == 1 && Script.isLoneQuery(last.text());
    }

    String sent() {
        return sent;
    }

    /** Present if the protocol answers it itself. */
    Optional<ConnectionStatement> own() {
        return own;
    }

    boolean isEmpty() {
        return script.text().isEmpty();
    }

    /** Whether starting it changes nothing. */
    boolean isLoneQuery() {
        return loneQuery;
    }

    /** What the session is to run: the statement itself, or the query inside it. */
    Optional<Script.Excerpt> query() {
        ConnectionStatement statement = own.orElse(null);
        if (statement instanceof ConnectionStatement.Declare declare) {
            return Optional.of(inside(declare.query()));
        }
        if (statement instanceof ConnectionStatement.CopyOut copy) {
            return Optional.of(inside(copy.query()));
        }
        return statement != null || isEmpty() ? Optional.empty() : Optional.of(script);
    }

    /** The query inside a DECLARE or a COPY, as a statement of its own. */
    Prepared inner() {
        return new Prepared(sent, List.of(query().orElseThrow()), declared);
    }

    /** Does something with the query's text, and places a failure in the text that was sent. */
    <T> T withQuery(Function<String, T> work) {
        try {
            return work.apply(query().orElseThrow().text());
        } catch (MullionException failure) {
            throw placed(failure);
        }
    }

    MullionException placed(MullionException failure) {
        return Places.moved(failure, sent, query().orElse(script).offset());
    }

    /** The words with which its completion is reported. */
    String tag() {
        return tag;
    }

    /** Whether it changes something that is stored. */
    boolean changes() {
        return tag.equals("INSERT") || OBJECT_VERBS.stream().anyMatch(tag::startsWith);
    }

    /** The OID that the client gave a parameter, by its place from 0; 0 for none. */
    int declared(int place) {
        return place < declared.size() ? declared.get(place) : 0;
    }

    int declaredCount() {
        return declared.size();
    }

    /** What the latest look at its tables showed, if there was one. */
    Optional<Signature> signature() {
        return signature;
    }

    void setSignature(Signature found) {
        signature = Optional.of(found);
    }

    /** Notes that the client has been sent these columns. */
    void tell(List<ResultColumn> columns) {
        told = Optional.of(columns);
    }

    /** A client reads rows as the types that it was last sent, so others would be misread. */
    void requireAsTold(List<ResultColumn> columns) {
        if (told.isPresent()
                && !(told.get().size() == columns.size()
                        && Streams.zip(told.get().stream(), columns.stream(), Prepared::readsAs)
                                .allMatch(same -> same))) {
            throw WireError.of("0A000", Replies.CHANGED_COLUMNS);
        }
    }

    private Script.Excerpt inside(Script.Excerpt part) {
        return new Script.Excerpt(part.text(), script.offset() + part.offset());
    }

    private static boolean readsAs(ResultColumn told, ResultColumn column) {
        return PostgreSqlType.oidOf(told.type()) == PostgreSqlType.oidOf(column.type())
                && (Replies.modifierOf(told) < 0
                        || Replies.modifierOf(told) == PostgreSqlType.modifierOf(column.type()));
    }

    private static String tagOf(String text) {
        Matcher words = FIRST_WORDS.matcher(text);
        String verb = words.lookingAt() ? Ascii.toUpperCase(words.group(1)) : "";
        if (words.group(2).isEmpty() && text.startsWith(":=", words.end())) {
            return "DEFINE";
        }
        return OBJECT_VERBS.contains(verb)
                ? verb + " " + CharMatcher.whitespace().collapseFrom(Ascii.toUpperCase(words.group(2)), ' ')
                : verb;
    }
}
