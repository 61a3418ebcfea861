package dev.mullion.engine.language.parse;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScriptOutlineTest {
    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '$', textBlock = """
            SELECT 1;                 # true
            SELECT 1; -- why          # true
            -- nothing                # true
            SELECT 1x;                # true
            SELECT 1                  # false
            SELECT 1 -- ;             # false
            SELECT 1; SELECT          # false
            SELECT 'a;                # false
            SELECT `a;                # false
            SELECT 1; /* ;            # false
            R := [ | a;               # false
            R := [ | a | ];           # true
            """)
    void aStatementEndsAtASemicolonOutsideQuotesAndComments(String text, boolean finished) {
        assertThat(ScriptOutline.of(text).isFinished()).isEqualTo(finished);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '$', textBlock = """
            SELECT a,b FROM s.t WHERE pin = 1234 AND k = 'it''s'  # SELECT a,b FROM s.t WHERE pin = ? AND k = ?
            SELECT /* hush */ X'AB', N'hush' -- hush              # SELECT ?, ?
            σ key = "hush" (s.`t 1`)                              # σ key = ? (s.`t 1`)
            SELECT "t"."a b" FROM "s"."t"                         # SELECT "t"."a b" FROM "s"."t"
            R := [ | a | hush | ]; SELECT 1                       # R := ?; SELECT ?
            SELECT 'hush, cut short...                            # SELECT ?
            SELECT 1hush, 'hush'                                  # SELECT ?
            """)
    void maskingLeavesNoValue(String text, String masked) {
        assertThat(ScriptOutline.of(text).masked()).isEqualTo(masked);
    }
}
