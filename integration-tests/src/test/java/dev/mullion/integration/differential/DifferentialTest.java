package dev.mullion.integration.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.integration.differential.generate.Dice;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.opentest4j.TestAbortedException;

/** The quick run, and with the {@code differential.*} properties that bin/differential sets, the long one. */
class DifferentialTest {
    private static final int COUNT = Integer.getInteger("differential.count", 300);
    private static final Long SEED = Long.getLong("differential.seed");
    private static final String ORACLE = "oracle";
    private static final Map<String, Comparison> COMPARISONS = new LinkedHashMap<>();
    private static final Map<String, TestAbortedException> MISSING = new HashMap<>();

    private static PostgreSqlOracle oracle;

    static List<Target> targets() {
        String wanted = System.getProperty("differential.databases", "");
        Map<String, Target> all = new LinkedHashMap<>();
        Target.all().forEach(target -> all.put(target.name(), target));
        if (wanted.isEmpty()) {
            return List.copyOf(all.values());
        }
        List<String> names = List.of(wanted.split(",", -1));
        assertThat(all.keySet()).as("the databases there are").containsAll(names);
        return names.stream().map(all::get).toList();
    }

    /** An unpushed run asks its source only for columns, so each query's is made once, on each source in turn. */
    @BeforeAll
    static void runTheQueries() throws SQLException {
        try {
            oracle = new PostgreSqlOracle();
        } catch (TestAbortedException missing) {
            MISSING.put(ORACLE, missing);
        }
        for (Target target : targets()) {
            try {
                COMPARISONS.put(target.name(), new Comparison(target, System.out::println));
            } catch (TestAbortedException missing) {
                MISSING.put(target.name(), missing);
            }
        }
        List<Comparison> all = List.copyOf(COMPARISONS.values());
        for (int done = 1; done <= COUNT; done++) {
            Case each = Case.of(seed(done - 1));
            if (oracle != null) {
                oracle.check(each);
            }
            for (int place = 0; place < all.size(); place++) {
                all.get(place).run(each, done % all.size() == place);
            }
            if (done % 1000 == 0 || done == COUNT) {
                all.forEach(comparison -> System.out.println(comparison.summary()));
                System.out.println(oracle == null ? "PostgreSQL is not at hand as an oracle" : oracle.summary());
            }
        }
    }

    @AfterAll
    static void close() throws SQLException {
        COMPARISONS.values().forEach(Comparison::close);
        if (oracle != null) {
            oracle.close();
        }
    }

    @Test
    void postgreSqlGivesTheReferenceAnswerToo() {
        if (oracle == null) {
            throw MISSING.get(ORACLE);
        }
        assertThat(oracle.reports()).isEmpty();
        assertThat(oracle.answeredShare()).isGreaterThan(COUNT >= 100 ? 0.5 : -1);
    }

    /** The quick run has 50 queries over several sources and 150 over one, and then half as many of each with the further types. */
    private static long seed(int number) {
        long typed = number < 225 ? -Dice.FIRST_TYPED - number : Dice.FIRST_TYPED + number;
        return SEED != null ? SEED + number : number < 200 ? number - 49 : typed;
    }

    @ParameterizedTest
    @MethodSource("targets")
    void pushedAndUnpushedRunsGiveTheReferenceAnswer(Target target) {
        if (MISSING.containsKey(target.name())) {
            throw MISSING.get(target.name());
        }
        Comparison comparison = COMPARISONS.get(target.name());
        assertThat(comparison.reports()).as(comparison.summary()).isEmpty();
        // A few queries, run to look at one failure, say nothing about shares.
        if (COUNT >= 100) {
            assertThat(comparison.pushedShare()).isGreaterThan(0.25);
            // Few databases can order by most of the further types.
            double least = SEED != null && Math.abs(SEED) >= Dice.FIRST_TYPED ? 0.15 : 0.25;
            assertThat(comparison.windowShare())
                    .isBetween(target.pushesWindows() ? least : 0, target.pushesWindows() ? 1.0 : 0);
        }
    }
}
