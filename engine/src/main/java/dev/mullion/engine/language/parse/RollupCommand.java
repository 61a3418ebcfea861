package dev.mullion.engine.language.parse;

import dev.mullion.engine.error.Position;
import dev.mullion.engine.value.Name;
import java.util.List;
import java.util.Optional;

/** The statements about rollups. */
public sealed interface RollupCommand extends Statement.Command {

    record Create(
            String text,
            Position position,
            Name name,
            boolean ifMissing,
            List<CommandOption> options,
            Statement.Query query)
            implements RollupCommand {}

    /** With no name, {@code REFRESH ROLLUPS}. */
    record Refresh(String text, Position position, Optional<Name> name, boolean cascade, boolean full)
            implements RollupCommand {}

    record Alter(String text, Position position, Name name, List<CommandOption> options) implements RollupCommand {}

    /** {@code ALTER ROLLUP name ENABLE INVALIDATION}, or {@code DISABLE}. */
    record Invalidation(String text, Position position, Name name, boolean enable) implements RollupCommand {}

    record Invalidate(String text, Position position, Name name, String from, String to) implements RollupCommand {}

    record Show(String text, Position position, boolean graph) implements RollupCommand {}

    record Drop(String text, Position position, Name name, boolean ifExists, boolean cascade)
            implements RollupCommand {}

    record Export(String text, Position position, Name name, List<Name> target) implements RollupCommand {}

    /** {@code ALTER ROLLUP name DROP EXPORT target}. */
    record DropExport(String text, Position position, Name name, List<Name> target) implements RollupCommand {}
}
