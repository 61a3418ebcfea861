package dev.mullion.integration.analyst;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.mullion.engine.language.bind.FunctionNames;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.Tools;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Queries that sqlsmith draws from PostgreSQL's grammar give PostgreSQL's answer or a refusal. {@code
 * -Dmullion.test.sqlsmith=N} says how many, and {@code -Dmullion.test.sqlsmith.seed=N} which.
 */
class SqlsmithTest {
    private static final int COUNT = Integer.getInteger("mullion.test.sqlsmith", 150);
    private static final int SEED = Integer.getInteger("mullion.test.sqlsmith.seed", 1);

    private static final Pattern WRITE = Pattern.compile(
            "\\b(insert into|update|delete from|merge into|for (key )?share)\\b", Pattern.CASE_INSENSITIVE);

    /** What chance, the clock or the order of tied rows decides. */
    private static final Pattern UNDECIDED =
            Pattern.compile("\\.(\\w*random\\w*|now|\\w+_timestamp|timeofday|version|current_\\w+|\\w+_agg)\\(");

    /** With the whole catalog, most queries call a function of PostgreSQL's own machinery. Without, they call only names that Mullion has. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void noAnswerDiffersAndNoErrorIsInternal(boolean wholeCatalog) throws IOException, SQLException {
        TestDatabase database = Shop.load("smith_" + wholeCatalog, "small.sql");
        if (!wholeCatalog) {
            database.execute(Shop.text("narrowed.sql").replace(":names", String.join(",", FunctionNames.all())));
        }
        List<String> queries = drawn(database);
        database.execute(
                "ALTER DATABASE smith_" + wholeCatalog + " RESET search_path",
                "DROP SCHEMA IF EXISTS narrowed CASCADE");
        List<String> faults = new ArrayList<>();
        int answered = 0;
        try (Shop shop = new Shop(database);
                Connection oracle = Shop.direct(database);
                Connection auto = shop.connect("postgresql", "auto");
                Connection never = shop.connect("postgresql", "never")) {
            for (String query : queries) {
                boolean decided = !UNDECIDED.matcher(query).find();
                if (Verdicts.agree(query, auto, oracle, decided, faults)) {
                    answered++;
                    Verdicts.agree(query, never, oracle, decided, faults);
                }
            }
        }
        System.out.printf(
                Locale.ROOT,
                "sqlsmith, %s catalog: %d of %d answered%n",
                wholeCatalog ? "whole" : "narrowed",
                answered,
                queries.size());
        assertThat(faults).isEmpty();
        assertThat(answered).isPositive();
    }

    private static List<String> drawn(TestDatabase database) throws IOException {
        Path program = Tools.find("sqlsmith")
                .orElseThrow(() -> Tools.missing("sqlsmith", "install the package sqlsmith", true));
        Process process = new ProcessBuilder(
                        program.toString(),
                        "--target=" + database.url().substring("jdbc:".length()),
                        "--exclude-catalog",
                        "--dry-run",
                        "--seed=" + SEED,
                        "--max-queries=" + COUNT * 3)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        List<String> queries = Splitter.on(";\n")
                .omitEmptyStrings()
                .trimResults()
                .splitToStream(new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                .filter(query -> !WRITE.matcher(query).find())
                .limit(COUNT)
                .map(SqlsmithTest::decided)
                .toList();
        assertThat(queries).hasSize(COUNT);
        return queries;
    }

    /** Takes out what leaves the choice of rows to the system: a sample, and a limit with no order. */
    private static String decided(String query) {
        return query.replaceAll("\\s+", " ")
                .replaceAll("tablesample (\\w+) \\([\\d.]+\\)", "tablesample $1 (100)")
                .replaceAll("limit \\d+\\b(?! offset)", "")
                .replace("limit 1 offset", "order by 1 limit 1 offset");
    }
}
