package dev.mullion.engine.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.scope.QueryScope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoreTest {
    private static final StoreLayout NOTES = new StoreLayout("notes", "CREATE TABLE notes (body VARCHAR)");
    private static final StoreLayout LATER_NOTES =
            new StoreLayout("notes", NOTES.steps().get(0), "ALTER TABLE notes ADD COLUMN author VARCHAR");

    @TempDir
    Path folder;

    @Test
    void readingCreatesNothing() {
        try (Store store = Store.in(folder.resolve("data"))) {
            assertThat(notes(store, NOTES)).isEmpty();
        }
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void keepsWhatWasCommittedAndNothingElse() {
        try (Store store = Store.in(folder)) {
            add(store, "it's kept");
            assertThatThrownBy(() -> store.write(NOTES, transaction -> {
                        transaction.update("INSERT INTO notes VALUES ('lost')");
                        transaction.update("INSERT INTO nowhere VALUES (1)");
                    }))
                    .hasMessageStartingWith("[STORE_FAILED]");
        }
        try (Store store = Store.in(folder)) {
            assertThat(notes(store, NOTES)).contains(List.of("it's kept"));
        }
    }

    @Test
    void aStatementThatIsStoppedFailsForThatReason() {
        QueryScope scope = new QueryScope();
        try (Store store = Store.in(folder);
                Transaction transaction = store.begin(NOTES)) {
            QueryScope.Registration stop = transaction.stoppedBy(scope);
            try (stop) {
                scope.cancel(ErrorCode.TIMEOUT.error("too long"));
                assertThatThrownBy(() -> transaction.update(
                                "INSERT INTO notes SELECT max(hash(range))::VARCHAR FROM range(100000000000)"))
                        .hasMessage("[TIMEOUT] too long");
            }
        }
    }

    @Test
    void aBackupThatFailsLeavesNoDraft() throws IOException {
        Path taken = Files.createDirectories(
                folder.resolve("copy").resolve(Store.FILE_NAME).resolve("full"));
        try (Store store = Store.in(folder)) {
            add(store, "kept");
            try (Transaction transaction = store.begin(NOTES)) {
                assertThatThrownBy(() -> Backup.make(transaction, folder.resolve("copy")))
                        .isInstanceOf(IOException.class);
            }
            try (Stream<Path> left = Files.list(folder.resolve("copy"))) {
                assertThat(left).containsExactly(taken.getParent());
            }
            assertThat(store.backUp("next").resolve(Store.FILE_NAME)).isRegularFile();
        }
    }

    @Test
    void upgradesAnOlderFormatAndRefusesANewer() {
        try (Store store = Store.in(folder)) {
            add(store, "old");
            assertThat(notes(store, LATER_NOTES)).contains(List.of("old"));
        }
        try (Store store = Store.in(folder)) {
            assertThatThrownBy(() -> notes(store, NOTES))
                    .hasMessageContaining("newer Mullion: its notes format is 2, and this version reads up to 1");
            store.write(LATER_NOTES, transaction -> transaction.update("UPDATE formats SET version = 9"));
        }
        try (Store store = Store.in(folder)) {
            assertThatThrownBy(() -> notes(store, NOTES)).hasMessageContaining("its store format is 9");
        }
    }

    @Test
    void servesOneEngineAtATime() {
        try (Store second = Store.in(folder)) {
            try (Store first = Store.in(folder)) {
                add(first, "first");
                assertThatThrownBy(() -> notes(second, NOTES)).hasMessageStartingWith("[STORE_IN_USE]");
            }
            assertThat(notes(second, NOTES)).contains(List.of("first"));
        }
    }

    @Test
    void leavesAFileThatIsNoStore() throws IOException {
        Path file = Files.writeString(folder.resolve(Store.FILE_NAME), "something else");
        try (Store store = Store.in(folder)) {
            assertThatThrownBy(() -> add(store, "note")).hasMessageContaining("cannot be opened");
        }
        assertThat(file).hasContent("something else");
    }

    private static void add(Store store, String body) {
        store.write(NOTES, transaction -> transaction.update("INSERT INTO notes (body) VALUES (?)", body));
    }

    private static Optional<List<String>> notes(Store store, StoreLayout layout) {
        return store.read(layout, transaction -> transaction.query("SELECT body FROM notes", row -> row.getString(1)));
    }
}
