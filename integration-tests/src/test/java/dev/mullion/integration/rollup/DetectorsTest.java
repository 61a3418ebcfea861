package dev.mullion.integration.rollup;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.MongoDatabase;
import dev.mullion.integration.database.MongoServer;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Finding changes in sources that are only read. */
class DetectorsTest {
    private static final String QUERY = "SELECT date_trunc('day', t) AS day, sum(n) AS total FROM db.r GROUP BY 1";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "mysql", "mariadb", "sqlite"})
    void checksumsFindChangesBackToTheHorizon(String database) {
        TestDatabase db = table(database);
        try (Lab lab = new Lab(folder, db.config("db"))) {
            lab.run("CREATE ROLLUP d WITH (detect = 'checksum', horizon = '5 days') AS " + QUERY);
            assertThat(lab.refresh("ROLLUP d")).isEqualTo("d false 0");
            db.execute("UPDATE r SET n = 10 * n WHERE n < 4", "DELETE FROM r WHERE n = 4");
            assertThat(lab.refresh("ROLLUP d")).isEqualTo("d true 2");
            assertThat(lab.run("SELECT total FROM rollups.d ORDER BY day")).isEqualTo("1, 20, 8");
        }
    }

    @Test
    void aModificationTimeFindsChangesOfAnyAge() {
        TestDatabase db = table("postgresql");
        try (Lab lab = new Lab(folder, db.config("db"))) {
            lab.run("CREATE ROLLUP d WITH (detect = 'column:updated_at') AS " + QUERY);
            db.execute(
                    "UPDATE r SET n = 10, updated_at = '2026-04-01 12:00' WHERE n = 1",
                    "UPDATE r SET updated_at = '2999-01-01' WHERE n = 8");
            assertThat(lab.refresh("ROLLUP d")).isEqualTo("d true 1");
            // A transaction that began before the last one, and a change that kept its old time.
            db.execute(
                    "UPDATE r SET n = 20, updated_at = '2026-04-01 11:58' WHERE n = 2",
                    "UPDATE r SET n = 40 WHERE n = 4");
            assertThat(lab.refresh("ROLLUP d")).isEqualTo("d true 1");
            assertThat(lab.run("SELECT total FROM rollups.d ORDER BY day")).isEqualTo("10, 20, 4, 8");
        }
    }

    @Test
    void onlyChangedFilesAreRead() throws IOException {
        Path files = Files.createDirectories(folder.resolve("lake/r"));
        Path old = Files.writeString(
                files.resolve("a.csv"), "t,n\n2026-03-01 10:00:00,1\n" + "2026-03-01 11:00:00,0\n".repeat(300));
        Files.writeString(files.resolve("b.csv"), "t,n\n2026-03-02 10:00:00,2\n2026-03-04 10:00:00,4\n");
        try (Lab lab = new Lab(folder, Lab.files("db", files.getParent(), Map.of()))) {
            lab.run("CREATE ROLLUP d AS " + QUERY);
            assertThat(lab.refresh("ROLLUP d")).isEqualTo("d false 0");

            // Only reading the file would show this change, since its size, time and end stay the same.
            FileTime written = Files.getLastModifiedTime(old);
            Files.setLastModifiedTime(
                    Files.writeString(old, Files.readString(old).replace(",1\n", ",9\n")), written);
            Files.writeString(files.resolve("c.csv"), "t,n\n2026-03-02 11:00:00,8\n");
            assertThat(lab.run("SELECT total FROM rollups.d_live ORDER BY day")).isEqualTo("1, 10, 4");
            assertThat(lab.refresh("ROLLUP d")).isEqualTo("d true 1");

            Files.delete(old);
            Files.writeString(files.resolve("b.csv"), "t,n\n2026-03-02 10:00:00,2\n");
            assertThat(lab.refresh("ROLLUP d")).isEqualTo("d true 1");
            assertThat(lab.run("SELECT total FROM rollups.d ORDER BY day")).isEqualTo("1, 10");

            Files.writeString(files.resolve("d.csv"), "t,n\n2026-03-05 11:00:00,0.25\n");
            lab.run("REFRESH ROLLUP d");
            assertThat(lab.run("SELECT total FROM rollups.d ORDER BY day")).isEqualTo("1, 10, 0.25");
        }
    }

    @Test
    void aCollectionIsRolledUpToo() {
        MongoDatabase mongo = MongoServer.create();
        BiConsumer<String, Integer> add = (day, amount) -> mongo.getCollection("r")
                .insertOne(org.bson.Document.parse("{t: {$date: '2026-03-" + day + "T10:00:00Z'}, n: " + amount + "}"));
        add.accept("01", 1);
        add.accept("05", 2);
        try (Lab lab = new Lab(folder, MongoServer.config("db", mongo, Map.of()))) {
            lab.run("CREATE ROLLUP d WITH (detect = 'checksum') AS " + QUERY);
            add.accept("01", 4);
            add.accept("06", 8);
            assertThat(lab.run("SELECT total FROM rollups.d_live ORDER BY day")).isEqualTo("1, 2, 8");
            assertThat(lab.refresh("ROLLUP d")).isEqualTo("d true 2");
            assertThat(lab.run("SELECT total FROM rollups.d ORDER BY day")).isEqualTo("5, 2, 8");
        }
    }

    @Test
    void aLargeTableIsLoadedInSteps() {
        TestDatabase db = table("postgresql");
        db.execute(
                "INSERT INTO r VALUES (NULL, 16)",
                "ANALYZE r",
                "UPDATE pg_class SET reltuples = 1e8 WHERE relname = 'r'");
        try (Lab lab = new Lab(folder, db.config("db"))) {
            lab.run("CREATE ROLLUP d AS " + QUERY);
            assertThat(lab.run("SELECT total FROM rollups.d ORDER BY day")).isEqualTo("1, 2, 4, 8, 16");
        }
    }

    private static TestDatabase table(String database) {
        TestDatabase db = TestDatabases.create(database);
        db.createTable(
                "r",
                "t TIMESTAMP, n INTEGER, updated_at TIMESTAMP",
                Stream.of("01 10:00:00', 1", "06 10:00:00', 2", "07 10:00:00', 4", "10 10:00:00', 8")
                        .map(row -> "('2026-03-" + row + ", '2026-03-10 10:00:00')")
                        .collect(Collectors.joining(", ")));
        return db;
    }
}
