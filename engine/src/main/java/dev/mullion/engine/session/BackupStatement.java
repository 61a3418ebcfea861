package dev.mullion.engine.session;

import dev.mullion.engine.language.parse.BackupCommand;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.store.Store;
import dev.mullion.plan.type.Types;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Runs BACKUP. */
record BackupStatement(Store store) implements CommandHandler<BackupCommand> {
    private static final DateTimeFormatter NAMES =
            DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss-SSS", Locale.ROOT).withZone(ZoneOffset.UTC);

    @Override
    public Result run(BackupCommand command, Caller caller, QueryScope scope) {
        caller.user().requireAdmin("make a backup");
        Path folder = store.backUp(command.name().orElseGet(() -> NAMES.format(Instant.now())));
        List<@Nullable Object> row = Arrays.<@Nullable Object>asList(folder.toString());
        return Result.Rows.of(
                columns(command, caller), List.of(row), caller.settings().timeZone());
    }

    @Override
    public List<ResultColumn> columns(BackupCommand command, Caller caller) {
        return List.of(new ResultColumn("folder", Types.TEXT));
    }
}
