package dev.mullion.engine.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Copies a store, as it is at one moment, while it is in use. */
final class Backup {
    private Backup() {}

    /** Makes a folder that can serve as a {@code data_dir}. Its store appears only once it is whole. */
    static void make(Transaction transaction, Path folder) throws IOException {
        Path draft = Files.createDirectories(folder).resolve("draft.duckdb");
        discard(draft);
        try {
            copy(transaction, draft);
            Files.move(draft, folder.resolve(Store.FILE_NAME), StandardCopyOption.ATOMIC_MOVE);
        } finally {
            discard(draft);
        }
    }

    private static void discard(Path draft) throws IOException {
        Files.deleteIfExists(draft);
        Files.deleteIfExists(draft.resolveSibling(draft.getFileName() + ".wal"));
    }

    private static void copy(Transaction transaction, Path draft) {
        String own = transaction
                .query("SELECT current_database()", row -> row.getString(1))
                .get(0);
        transaction.update("ATTACH " + StoreRows.text(draft.toString()) + " AS backup");
        transaction.commit();
        try {
            transaction.update("COPY FROM DATABASE " + StoreRows.quote(own) + " TO backup");
            transaction.commit();
            transaction.update("CHECKPOINT backup");
        } finally {
            transaction.rollback();
            transaction.update("DETACH backup");
            transaction.commit();
        }
    }
}
