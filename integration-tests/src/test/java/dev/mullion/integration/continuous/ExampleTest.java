package dev.mullion.integration.continuous;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.MongoDatabase;
import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.integration.database.MongoServer;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.integration.rollup.Lab;
import dev.mullion.plan.type.Values;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Date;
import java.util.Map;
import org.bson.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's example, from PostgreSQL into MySQL and from MongoDB into {@code local}. */
class ExampleTest {
    private static final String EXAMPLE = """
            CREATE CONTINUOUS QUERY driver_stats WITH (poll = '20 milliseconds', lateness = '5 seconds', idle = '1 hour') AS
            INSERT INTO %s.driver_stats
            WITH done AS (
              SELECT _CHANGE_TIMESTAMP AS changed, CAST(timestamp AS DATE) AS ride_date, taxi_id, meter_reading, passenger_count
              FROM APPENDS(TABLE src.taxirides, CURRENT_TIMESTAMP() - INTERVAL 10 MINUTE) WHERE ride_status = 'dropoff')
            SELECT ride_date, window_end, taxi_id, COUNT(*) AS rides, ROUND(AVG(meter_reading), 2) AS avg_fare, SUM(passenger_count) AS passengers
            FROM TUMBLE(TABLE done, 'changed', INTERVAL 30 MINUTE) GROUP BY window_end, ride_date, taxi_id
            """;
    private static final Map<String, Object> OPTIONS = Map.of("tables", Map.of("taxirides", Bay.growing("timestamp")));
    private static final Instant EARLY = Instant.parse("2025-03-01T12:03:18Z");

    @TempDir
    Path folder;

    private interface Rides {
        void add(Instant time, String status, double fare);
    }

    @Test
    void fromPostgreSqlIntoMySql() {
        TestDatabase source = TestDatabases.create("postgresql");
        source.execute(
                "CREATE TABLE taxirides (timestamp timestamptz, taxi_id text, ride_status text, meter_reading numeric(8, 2), passenger_count int)");
        Rides rides = (time, status, fare) ->
                source.execute("INSERT INTO taxirides VALUES ('" + time + "', 'a', '" + status + "', " + fare + ", 2)");
        rides.add(EARLY, "dropoff", 1);
        SourceConfig warehouse = TestDatabases.create("mysql").config("warehouse", Lab.WRITABLE);
        try (Bay bay = new Bay(folder, source.config("src", OPTIONS), warehouse)) {
            closesOnlyAfterItsLateness(bay, "warehouse", rides);
            runsTheExample(bay, "warehouse", rides);
        }
    }

    @Test
    void fromMongoDbIntoLocal() {
        MongoDatabase source = MongoServer.create();
        Rides rides = (time, status, fare) -> source.getCollection("taxirides")
                .insertOne(new Document("timestamp", Date.from(time))
                        .append("taxi_id", "a")
                        .append("ride_status", status)
                        .append("meter_reading", fare)
                        .append("passenger_count", 2));
        rides.add(EARLY, "dropoff", 1);
        try (Bay bay = new Bay(folder, MongoServer.config("src", source, OPTIONS))) {
            closesOnlyAfterItsLateness(bay, "local", rides);
            runsTheExample(bay, "local", rides);
        }
    }

    private static void closesOnlyAfterItsLateness(Bay bay, String sink, Rides rides) {
        bay.run("CREATE CONTINUOUS QUERY five WITH (" + Bay.QUICK + ", lateness = '5 seconds') AS INSERT INTO " + sink
                + ".five SELECT window_start, window_end, COUNT(*) AS n"
                + " FROM TUMBLE(APPENDS(TABLE src.taxirides), '_CHANGE_TIMESTAMP', INTERVAL 5 MINUTE) GROUP BY 1, 2");
        rides.add(Instant.parse("2025-03-01T12:05:04.999Z"), "dropoff", 1);
        bay.settle("five");
        assertThat(bay.run("SELECT * FROM " + sink + ".five")).isEmpty();
        rides.add(Instant.parse("2025-03-01T12:05:05Z"), "dropoff", 1);
        bay.settle("five");
        assertThat(bay.run("SELECT * FROM " + sink + ".five")).isEqualTo("2025-03-01 12h 2025-03-01 12:05:00 1");
        assertThat(bay.status("five", "state, watermark, \"rows\", late_rows, last_error"))
                .isEqualTo("running 2025-03-01 12:05:00 1 0 NULL");
        bay.run("DROP CONTINUOUS QUERY five");
    }

    private static void runsTheExample(Bay bay, String sink, Rides rides) {
        Instant time = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        Instant end = Instant.ofEpochSecond((time.getEpochSecond() / 1800 + 1) * 1800);
        bay.run(EXAMPLE.formatted(sink));
        rides.add(time, "dropoff", 10);
        rides.add(time, "dropoff", 12.5);
        rides.add(time, "enroute", 99);
        bay.settle("driver_stats");
        assertThat(bay.run("SELECT * FROM " + sink + ".driver_stats")).isEmpty();
        rides.add(end.plusSeconds(5), "enroute", 0);
        bay.settle("driver_stats");
        assertThat(bay.run("SELECT ride_date = DATE '" + LocalDate.ofInstant(time, ZoneOffset.UTC)
                        + "', window_end = TIMESTAMP '" + Values.text(end)
                        + "', taxi_id, rides, avg_fare, passengers FROM " + sink + ".driver_stats"))
                .isEqualTo("true true a 2 11.25 4");
    }
}
