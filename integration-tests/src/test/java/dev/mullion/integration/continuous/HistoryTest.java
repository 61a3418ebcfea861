package dev.mullion.integration.continuous;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import dev.mullion.integration.database.MongoServer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.stream.IntStream;
import org.bson.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With an index on the time, polls and steps leave a table's history unread. */
class HistoryTest {
    private static final int HISTORY = 3000;
    private static final Instant START = Instant.parse("2025-03-01T12:00:00Z");

    @TempDir
    Path folder;

    @Test
    void mongoDbExaminesOnlyNewDocuments() {
        MongoDatabase database = MongoServer.create();
        MongoCollection<Document> events = database.getCollection("e");
        events.createIndex(new Document("t", 1));
        events.insertMany(
                IntStream.rangeClosed(1, HISTORY).mapToObj(age -> at(-age)).toList());
        try (Bay bay = new Bay(folder, MongoServer.config("src", database, Bay.growing("t")))) {
            bay.run("CREATE CONTINUOUS QUERY q WITH (" + Bay.QUICK
                    + ") AS INSERT INTO local.q SELECT window_end, COUNT(*) AS n"
                    + " FROM TUMBLE(APPENDS(TABLE src.e, '2025-03-01 12:00:00Z'), 't', '5m') GROUP BY 1");
            bay.settle("q");
            database.runCommand(new Document("profile", 2));
            events.insertMany(List.of(at(1), at(2), at(400)));
            bay.settle("q");
            bay.run("ALTER CONTINUOUS QUERY q PAUSE");
            assertThat(bay.run("SELECT n FROM local.q")).isEqualTo("2");
        }
        assertThat(database.getCollection("system.profile").find(Document.parse("{'command.aggregate': 'e'}")))
                .isNotEmpty()
                .allSatisfy(asked -> assertThat(asked.getInteger("docsExamined") + asked.getInteger("keysExamined"))
                        .as("%s", asked.get("command"))
                        .isLessThan(50));
    }

    private static Document at(int seconds) {
        return new Document("t", Date.from(START.plusSeconds(seconds)));
    }
}
