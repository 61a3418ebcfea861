package dev.mullion.engine.language.parse;

import dev.mullion.engine.error.Position;
import dev.mullion.engine.value.Name;
import java.util.List;

/** The statements about continuous queries. */
public sealed interface ContinuousCommand extends Statement.Command {
    /**
     * {@code CREATE CONTINUOUS QUERY [IF NOT EXISTS] name [WITH (options)] AS INSERT INTO sink [(column, ...)] query}.
     */
    record Create(
            String text,
            Position position,
            Name name,
            boolean ifMissing,
            List<CommandOption> options,
            List<Name> sink,
            List<String> columns,
            Statement.Query query)
            implements ContinuousCommand {}

    /** {@code ALTER CONTINUOUS QUERY name PAUSE}, or {@code RESUME}. */
    record Alter(String text, Position position, Name name, boolean pause) implements ContinuousCommand {}

    /** {@code ALTER CONTINUOUS QUERY name SET (options)}. */
    record Change(String text, Position position, Name name, List<CommandOption> options)
            implements ContinuousCommand {}

    record Drop(String text, Position position, Name name, boolean ifExists) implements ContinuousCommand {}

    record Show(String text, Position position) implements ContinuousCommand {}

    /** A query over APPENDS, whose rows go to the client. */
    record Select(String text, Position position, Statement.Query query) implements ContinuousCommand {}
}
