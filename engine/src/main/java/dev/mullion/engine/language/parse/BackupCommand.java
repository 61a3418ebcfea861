package dev.mullion.engine.language.parse;

import dev.mullion.engine.error.Position;
import java.util.Optional;

/** {@code BACKUP [TO name]}. The name is that of a folder under {@code data_dir}, never a path. */
public record BackupCommand(String text, Position position, Optional<String> name) implements Statement.Command {
    static Optional<BackupCommand> parse(LexemeCursor in, String text, Position position) {
        if (!in.accept("BACKUP")) {
            return Optional.empty();
        }
        Optional<Lexeme> name = in.accept("TO") ? Optional.of(in.next()) : Optional.empty();
        if (name.isPresent() && !name.get().text().matches("\\w[\\w-]{0,99}")) {
            throw name.get().insteadOf("a name of letters, digits, _ and - (a backup is made under data_dir)");
        }
        in.expectEnd("TO or the end of the statement");
        return Optional.of(new BackupCommand(text, position, name.map(Lexeme::text)));
    }
}
