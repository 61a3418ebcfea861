package dev.mullion.engine.stored.range;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.engine.access.User;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.language.parse.Script;
import dev.mullion.engine.language.parse.Statement;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Caller;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Limits;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.Settings;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.apache.calcite.rel.core.Project;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The grid that is read off an expression must be the one on which the executor rounds. */
class BucketGridTest {
    private static final Engine ENGINE = new Engine(List.of(), Limits.defaults(), Settings.DEFAULTS);

    @AfterAll
    static void stop() {
        ENGINE.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            time_bucket('1 hour', t)              | TIMESTAMP   | UTC                 | 1 hour
            time_bucket('7 minutes', t)           | TIMESTAMP   | UTC                 | 7 minutes
            time_bucket('2 weeks', t)             | TIMESTAMP   | UTC                 | 14 days
            time_bucket('168 hours', t)           | DATE        | UTC                 | 7 days
            time_bucket('6 hours', t)             | DATE        | UTC                 | 6 hours
            time_bucket('5 months', t)            | DATE        | UTC                 | 5 months
            date_trunc('decade', t)               | TIMESTAMP   | UTC                 | 10 years
            date_trunc('week', t)                 | TIMESTAMPTZ | Europe/Berlin       | 7 days
            date_trunc('hour', t)                 | TIMESTAMPTZ | Europe/Berlin       | 1 hour
            date_trunc('hour', t)                 | TIMESTAMPTZ | Asia/Kathmandu      | 1 hour
            date_trunc('hour', t)                 | TIMESTAMPTZ | +05:45              | 1 hour
            date_trunc('minute', t)               | TIMESTAMPTZ | Europe/Berlin       | 1 minute
            time_bucket('1 hour', t)              | TIMESTAMPTZ | Asia/Kolkata        | 1 hour
            time_bucket('1 day', t)               | TIMESTAMPTZ | America/Havana      | 1 day
            time_bucket('3 days', t)              | TIMESTAMPTZ | America/Sao_Paulo   | 3 days
            date_trunc('quarter', t, 'Asia/Tokyo') | TIMESTAMPTZ | UTC                | 3 months
            CAST(t AS DATE)                       | TIMESTAMP   | UTC                 | 1 day
            """)
    void findsTheExecutorsBuckets(String rounding, String type, String zone, String width) {
        BucketGrid grain = grain(rounding, type, zone).orElseThrow();
        assertThat(grain.width()).isEqualTo(width);
        // Every few hours of a year in which each of the zones moved its clocks.
        String times = "SELECT CAST(TIMESTAMPTZ '2018-01-01 00:00:00Z' + n * INTERVAL '47 minutes' AS " + type
                + ") AS t FROM TABLE(SERIES(0, 11200)) AS s (n)";
        Result result = ENGINE.openSession()
                .execute(
                        "SET time_zone = '" + zone + "'; SELECT t, " + rounding + " FROM (" + times + ")",
                        List.of(),
                        new QueryScope());
        try (BatchStream rows = ((Result.Rows) result).stream()) {
            for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    long tick = Ticks.of(batch.get(row, 0));
                    TickRanges.Span bucket = grain.bucket(tick);
                    assertThat(bucket.from()).as("%s", batch.row(row)).isEqualTo(Ticks.of(batch.get(row, 1)));
                    assertThat(bucket.to()).isGreaterThan(tick).isEqualTo(grain.floor(bucket.to()));
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            t                                            | TIMESTAMP   | UTC
            time_bucket('1 hour', t + INTERVAL '5 minutes') | TIMESTAMP | UTC
            date_trunc('day', t) + INTERVAL '1 day'      | TIMESTAMP   | UTC
            date_trunc('hour', t)                        | TIMESTAMPTZ | Australia/Lord_Howe
            time_bucket('26 hours', t)                   | TIMESTAMPTZ | Europe/Berlin
            """)
    void takesNothingElseForAGrid(String rounding, String type, String zone) {
        assertThat(grain(rounding, type, zone)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            1 hour     | 1 day    | UTC           | true
            1 hour     | 1 month  | Europe/Berlin | true
            1 hour     | 1 day    | Asia/Kolkata  | true
            30 minutes | 1 week   | Asia/Kolkata  | true
            7 minutes  | 1 hour   | UTC           | false
            1 day      | 1 hour   | UTC           | false
            1 week     | 1 month  | UTC           | false
            1 week     | 168 hours | UTC          | false
            1 month    | 1 year   | Europe/Berlin | true
            """)
    void knowsWhichGridsNest(String finer, String coarser, String zone, boolean nests) {
        BucketGrid fine =
                grain("time_bucket('" + finer + "', t)", "TIMESTAMPTZ", zone).orElseThrow();
        BucketGrid coarse =
                grain("time_bucket('" + coarser + "', t)", "TIMESTAMPTZ", zone).orElseThrow();
        assertThat(fine.nestsFrom(coarse) < Ticks.of(LocalDate.of(2000, 1, 1))).isEqualTo(nests);
    }

    @Test
    void rangesActAsSets() {
        Random random = new Random(1);
        for (int round = 0; round < 200; round++) {
            TickRanges left = some(random);
            TickRanges right = some(random);
            TickRanges wide = left.widenedTo(2);
            assertThat(wide.spans()).hasSizeLessThanOrEqualTo(2);
            assertThat(wide.covers(left)).isTrue();
            for (long tick = -1; tick < 50; tick++) {
                assertThat(left.union(right).contains(tick)).isEqualTo(left.contains(tick) || right.contains(tick));
                assertThat(left.minus(right).contains(tick)).isEqualTo(left.contains(tick) && !right.contains(tick));
                assertThat(left.intersect(right).contains(tick)).isEqualTo(left.contains(tick) && right.contains(tick));
            }
        }
    }

    private static TickRanges some(Random random) {
        return new TickRanges(random.ints(random.nextInt(6), 0, 40)
                .mapToObj(from -> new TickRanges.Span(from, from + random.nextInt(8)))
                .toList());
    }

    private static Optional<BucketGrid> grain(String rounding, String type, String zone) {
        Settings settings = Settings.DEFAULTS.with("time_zone", zone);
        Statement query = Script.parse("SELECT " + rounding + ", t FROM (SELECT CAST(v AS " + type
                        + ") AS t FROM (VALUES ('2020-01-01')) AS s (v))")
                .get(0);
        Project plan = (Project) ENGINE.planner(new Caller(User.OPERATOR, settings, ENGINE.catalog(), List.of()))
                .bind((Statement.Query) query, List.of(), new QueryScope())
                .plan();
        return BucketGrids.of(plan.getProjects().get(0), plan.getProjects().get(1));
    }
}
