package dev.mullion.connectors.jdbc.write;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Longs;
import dev.mullion.dialects.capability.Dialect;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Sink;
import dev.mullion.engine.source.TableKeeper;
import dev.mullion.engine.source.TableName;
import dev.mullion.plan.Column;
import dev.mullion.plan.Each;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.slf4j.LoggerFactory;

/**
 * Saves a table under a draft's name and then renames it, in one transaction where the database has such. The table's
 * own comment says who it was made for, so one that someone else makes later under its name is never taken for ours.
 */
record JdbcKeeper(WritableDatabase database) implements TableKeeper {
    private static final Pattern NOTE =
            Pattern.compile("Saved by Mullion for ([\\p{L}\\p{N}_.@-]+), as (\\p{XDigit}+)");
    private static final Duration ABANDONED = Duration.ofDays(1);

    @Override
    public Optional<String> maker(TableName table, QueryScope scope) {
        try (WriteConnection loan = database.loans().apply(scope)) {
            return loan.ask(database.writing().commentQuery(), table.schema(), table.table()).stream()
                    .flatMap(row -> NOTE.matcher(row.get(0)).results())
                    .filter(note -> note.group(2).equals(digest(table.table())))
                    .map(note -> note.group(1))
                    .findFirst();
        }
    }

    @Override
    public void create(Sink.Target target, String maker, boolean replacing, BatchStream rows, QueryScope scope) {
        if (WritableDatabase.isBookkeeping(target.table())) {
            throw ErrorCode.DUPLICATE_NAME.error("the name " + target.table() + " is kept for Mullion's own use");
        }
        Writing writing = database.writing();
        String columns = Each.text(target.columns(), column -> dialect().quote(column.name()) + " " + declared(column));
        String draft = WritableDatabase.DRAFT_PREFIX + digest(UUID.randomUUID().toString()) + "_"
                + Instant.now().getEpochSecond();
        String table = dialect().tableName(target.schema(), draft);
        // A copy of the table has its comment, but not its name.
        String note = "Saved by Mullion for " + maker + ", as " + digest(target.table());
        boolean made = false;
        try (WriteConnection loan = database.loans().apply(scope)) {
            writing.creation(table, columns, note, cells().text(note)).forEach(loan::update);
            load(loan, table, target.columns(), rows);
            writing.renaming(dialect(), target.schema(), draft, target.table(), replacing)
                    .forEach(loan::update);
            loan.commit();
            made = true;
        } finally {
            database.source().refresh();
            if (writing.commitsDefinitions()) {
                dropDrafts(target.schema(), made ? "" : draft);
            }
        }
    }

    @Override
    public void insert(Sink.Target target, BatchStream rows, QueryScope scope) {
        try (WriteConnection loan = database.loans().apply(scope)) {
            SecondDigits digits = new SecondDigits(cells(), target, loan);
            BatchStream checked = BatchStream.of(
                    () -> {
                        Batch batch = rows.next();
                        if (batch != null) {
                            digits.check(target.columns(), batch);
                        }
                        return batch;
                    },
                    () -> {});
            digits.learn();
            load(loan, dialect().tableName(target.schema(), target.table()), target.columns(), checked);
            loan.commit();
        }
    }

    @Override
    public void drop(TableName table, QueryScope scope) {
        try (WriteConnection loan = database.loans().apply(scope)) {
            loan.update("DROP TABLE " + dialect().tableName(table.schema(), table.table()));
            loan.commit();
        } finally {
            database.source().refresh();
        }
    }

    private void load(WriteConnection loan, String table, List<Column> columns, BatchStream rows) {
        if (!loan.load(database.writing(), table, cells().names(columns), rows)) {
            rows.drainTo(batch -> {
                cells().requireDigits(columns, batch, _type -> true);
                cells().insert(loan, table, columns, Each.map(columns, Column::type), batch);
            });
        }
    }

    private String declared(Column column) {
        try {
            return database.writing()
                    .exactType(column.type(), dialect())
                    .orElseThrow(() -> TableKeeper.cannotKeep(database.source().name(), column));
        } catch (Refusal none) {
            throw TableKeeper.cannotKeep(database.source().name(), column);
        }
    }

    /** Drops this statement's draft, and those that killed processes left. */
    private void dropDrafts(String schema, String own) {
        long limit = Instant.now().minus(ABANDONED).getEpochSecond();
        try (WriteConnection loan = database.borrow()) {
            String query =
                    "SELECT TABLE_NAME FROM INFORMATION_SCHEMA.TABLES WHERE TABLE_SCHEMA = ? AND TABLE_NAME LIKE ?";
            for (List<String> row : loan.ask(query, schema, WritableDatabase.DRAFT_PREFIX + "%")) {
                String name = row.get(0);
                Long made = Longs.tryParse(name.substring(name.lastIndexOf('_') + 1));
                if (name.equals(own) || (WritableDatabase.isBookkeeping(name) && made != null && made < limit)) {
                    loan.update("DROP TABLE " + dialect().tableName(schema, name));
                }
            }
        } catch (MullionException failure) {
            LoggerFactory.getLogger(JdbcKeeper.class).warn("A draft may be left in {}: {}", schema, failure.detail());
        }
    }

    private Dialect dialect() {
        return database.dialect();
    }

    private SinkCells cells() {
        return new SinkCells(database);
    }

    private static String digest(String text) {
        return Hashing.farmHashFingerprint64()
                .hashString(text, StandardCharsets.UTF_8)
                .toString();
    }
}
