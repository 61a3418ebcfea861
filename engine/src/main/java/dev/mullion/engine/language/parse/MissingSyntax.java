package dev.mullion.engine.language.parse;

import dev.mullion.engine.error.ErrorCode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Refuses by its name the syntax of other systems that Mullion lacks. */
final class MissingSyntax {
    /** Each is the words by which it is known, and after a semicolon, what to do. No statement that runs holds them. */
    private static final Map<String, List<Gap>> IN_QUERIES = byFirstWord("""
    FOR UPDATE; Mullion takes no locks
    FOR SHARE; Mullion takes no locks
    FOR NO KEY UPDATE; Mullion takes no locks
    FOR KEY SHARE; Mullion takes no locks
    FOR SYSTEM_TIME
    FOR VERSION AS OF
    FOR TIMESTAMP AS OF
    MATCH_RECOGNIZE (; use window functions
    MATCH_CONDITION (; write the inequality in ON
    CONNECT BY; use WITH RECURSIVE
    START WITH; use WITH RECURSIVE
    LATERAL VIEW; use CROSS JOIN UNNEST
    CROSS APPLY; use CROSS JOIN LATERAL
    OUTER APPLY; use LEFT JOIN LATERAL
    USING SAMPLE; use TABLESAMPLE BERNOULLI (percent)
    REPEATABLE (; a source may give its rows in another order each time, so filter by a hash of a key
    USING <; use ASC
    USING >; use DESC
    IS JSON; use JSON_VALID
    IS NOT JSON; use JSON_VALID
    IS NORMALIZED; compare with NORMALIZE
    ON OVERFLOW
    FROM LAST OVER; give NTH_VALUE a negative position
    UNION CORRESPONDING
    UNION BY NAME
    UNION ALL BY NAME
    OPERATOR (; write the operator bare
    JSON_TABLE (; use JSONB_ARRAY_ELEMENTS or UNNEST
    XMLTABLE (
    JSON_TO_RECORDSET (; use JSONB_ARRAY_ELEMENTS and ->>
    JSONB_TO_RECORDSET (; use JSONB_ARRAY_ELEMENTS and ->>
    JSON_TO_RECORD (; use ->>
    JSONB_TO_RECORD (; use ->>
    @?
    @@
    """);

    private static final Set<String> STATEMENTS =
            Tokens.words("PREPARE EXECUTE CALL DO LISTEN NOTIFY LOCK USE ANALYZE");

    private record Gap(List<String> keys, String advice) {}

    private MissingSyntax() {}

    /** Fails if such syntax comes next in a query. */
    static void check(LexemeCursor in) {
        for (Gap gap : IN_QUERIES.getOrDefault(in.peek().key(), List.of())) {
            if (in.at(gap.keys().toArray(String[]::new))) {
                throw in.peek()
                        .error(
                                ErrorCode.UNSUPPORTED,
                                String.join(" ", gap.keys()).replace(" (", "") + " is not supported" + gap.advice());
            }
        }
    }

    /** Fails if such a statement comes next. */
    static void checkStatement(LexemeCursor in) {
        if (in.atOneOf(ConnectionParser.FIRST_WORDS)) {
            throw in.peek()
                    .error(
                            ErrorCode.UNSUPPORTED,
                            "the statement " + in.peek().key()
                                    + " is not supported here, but only over PostgreSQL's protocol");
        }
        if (in.atOneOf(STATEMENTS)) {
            throw in.peek()
                    .error(ErrorCode.UNSUPPORTED, "the statement " + in.peek().key() + " is not supported");
        }
    }

    private static Map<String, List<Gap>> byFirstWord(String lines) {
        return lines.lines()
                .map(line ->
                        new Gap(List.of(line.replaceFirst(";.*", "").split(" ", -1)), line.replaceFirst("[^;]*", "")))
                .collect(Collectors.groupingBy(gap -> gap.keys().get(0)));
    }
}
