package dev.mullion.engine.stored.saved;

import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Sink;
import dev.mullion.engine.source.TableKeeper;
import dev.mullion.engine.source.TableName;
import dev.mullion.engine.store.DraftFile;
import dev.mullion.engine.store.ParquetWriter;
import dev.mullion.plan.Column;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Saves each table of a folder as one Parquet file, which names its maker in its own metadata and changes by a rename. */
record FolderKeeper(Sink.Folders source) implements TableKeeper {
    private static final String MAKER = "mullion_maker";

    @Override
    public Optional<String> maker(TableName table, QueryScope scope) {
        Path file = file(table.table());
        return Files.isRegularFile(file) ? ParquetWriter.note(file, MAKER) : Optional.empty();
    }

    @Override
    public void create(Sink.Target target, String maker, boolean replacing, BatchStream rows, QueryScope scope) {
        for (Column column : target.columns()) {
            if (!ParquetWriter.keeps(column.type())) {
                throw TableKeeper.cannotKeep(source.name(), column);
            }
        }
        // The source may not list it, as when it is excluded, or shares its stem with another file.
        if (!replacing && Files.exists(file(target.table()))) {
            throw ErrorCode.DUPLICATE_NAME.error(source.name() + " has a file " + target.table() + ".parquet already");
        }
        write(target, maker, false, rows, scope);
    }

    @Override
    public void insert(Sink.Target target, BatchStream rows, QueryScope scope) {
        String maker = maker(new TableName(source.name(), target.schema(), target.table()), scope)
                .orElseThrow(() -> ErrorCode.READ_ONLY.error("rows are added only to a file that CREATE TABLE made"));
        write(target, maker, true, rows, scope);
    }

    @Override
    public void drop(TableName table, QueryScope scope) {
        try {
            Files.delete(file(table.table()));
        } catch (IOException failure) {
            throw unwritable(table.table(), failure);
        }
    }

    private void write(Sink.Target target, String maker, boolean adding, BatchStream rows, QueryScope scope) {
        Path file = file(target.table());
        try (DraftFile draft = new DraftFile(file);
                ParquetWriter writer = new ParquetWriter(draft.path(), target.columns(), scope)) {
            rows.drainTo(writer::add);
            writer.finish(Optional.of(file).filter(_earlier -> adding), Map.of(MAKER, maker));
            scope.check();
            draft.commit();
        } catch (IOException failure) {
            throw unwritable(target.table(), failure);
        }
    }

    private Path file(String table) {
        return source.folder(table).resolveSibling(table + ".parquet");
    }

    private MullionException unwritable(String table, IOException failure) {
        return ErrorCode.SOURCE_FAILED.causedBy(
                failure, "cannot write " + source.name() + "." + table + ": " + failure);
    }
}
