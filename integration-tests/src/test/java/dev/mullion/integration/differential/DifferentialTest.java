package dev.mullion.integration.differential;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.opentest4j.TestAbortedException;

/** The quick run, and with the {@code differential.*} properties that bin/differential sets, the long one. */
class DifferentialTest {
    private static final int COUNT = Integer.getInteger("differential.count", 200);
    private static final long SEED = Long.getLong("differential.seed", -49);
    private static final Map<String, Comparison> COMPARISONS = new LinkedHashMap<>();
    private static final Map<String, TestAbortedException> MISSING = new HashMap<>();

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
    static void runTheQueries() {
        for (Target target : targets()) {
            try {
                COMPARISONS.put(target.name(), new Comparison(target, System.out::println));
            } catch (TestAbortedException missing) {
                MISSING.put(target.name(), missing);
            }
        }
        List<Comparison> all = List.copyOf(COMPARISONS.values());
        for (int done = 1; done <= COUNT; done++) {
            Case each = Case.of(SEED + done - 1);
            for (int place = 0; place < all.size(); place++) {
                all.get(place).run(each, done % all.size() == place);
            }
            if (done % 1000 == 0 || done == COUNT) {
                all.forEach(comparison -> System.out.println(comparison.summary()));
            }
        }
    }

    @AfterAll
    static void close() {
        COMPARISONS.values().forEach(Comparison::close);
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
            assertThat(comparison.windowShare())
                    .isBetween(target.pushesWindows() ? 0.25 : 0, target.pushesWindows() ? 1.0 : 0);
        }
    }
}
