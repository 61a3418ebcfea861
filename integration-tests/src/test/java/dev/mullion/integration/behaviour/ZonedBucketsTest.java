package dev.mullion.integration.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.integration.rollup.Lab;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** TIME_BUCKET of less than a day, in zones whose clocks are not a whole number of widths from UTC, beside java.time. */
class ZonedBucketsTest {
    private static final List<Instant> TIMES = Stream.of("2024-03-30T20:10:00Z", "2024-10-26T20:10:00Z")
            .map(Instant::parse)
            .flatMap(start -> IntStream.range(0, 20).mapToObj(step -> start.plus(Duration.ofMinutes(35L * step))))
            .toList();

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "Asia/Kolkata, 60",
        "+05:45, 30",
        "Europe/Berlin, 120",
        "Europe/Berlin, 360",
        "America/New_York, 240",
        "Australia/Adelaide, 60"
    })
    void bucketsLieOnTheZonesClockAndRollupsFollow(String zone, int minutes) {
        TestDatabase db = TestDatabases.create("postgresql");
        db.createTable(
                "t",
                "ts TIMESTAMP WITH TIME ZONE",
                TIMES.stream().map(time -> "('" + time + "')").collect(Collectors.joining(", ")));
        String expected = TIMES.stream()
                .collect(Collectors.groupingBy(
                        time -> start(time, ZoneId.of(zone), minutes), TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(bucket -> bucket.getKey() + " " + bucket.getValue())
                .collect(Collectors.joining(", "));
        String buckets = "SELECT time_bucket('" + minutes + " minutes', ts, '" + zone
                + "') AS b, COUNT(*) AS n FROM db.t GROUP BY 1";
        try (Lab lab = new Lab(folder, db.config("db"))) {
            for (String pushdown : List.of("always", "never")) {
                lab.run("SET pushdown = '" + pushdown + "'");
                assertThat(lab.run("SELECT unix_timestamp(b), n FROM (" + buckets + ") q ORDER BY 1"))
                        .isEqualTo(expected);
            }
            lab.run("CREATE ROLLUP r AS " + buckets);
            db.execute("DELETE FROM t WHERE ts = '" + TIMES.get(9) + "'");
            lab.run("REFRESH ROLLUP r");
            assertThat(lab.run("SELECT * FROM rollups.r ORDER BY 1")).isEqualTo(lab.run(buckets + " ORDER BY 1"));
        }
    }

    private static long start(Instant time, ZoneId zone, int minutes) {
        LocalDateTime local = LocalDateTime.ofInstant(time, zone);
        int minute = local.get(ChronoField.MINUTE_OF_DAY);
        return local.toLocalDate()
                .atStartOfDay()
                .plusMinutes(minute - minute % minutes)
                .atZone(zone)
                .toEpochSecond();
    }
}
