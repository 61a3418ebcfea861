package dev.mullion.server.cli;

import dev.mullion.engine.error.ErrorCode;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import org.jline.terminal.TerminalBuilder;

/** Takes a password from the user, never from the command line, where other users can read it. */
final class Passwords {
    private static final int MOST_BYTES = 8_192;

    private Passwords() {}

    /** What is typed, unseen; empty if standard input is not a terminal. The prompt stays off standard output. */
    static Optional<String> ask(Terminal terminal, String prompt) throws IOException {
        if (terminal.in() != System.in) {
            return Optional.empty();
        }
        org.jline.terminal.Terminal screen;
        try {
            screen = TerminalBuilder.builder()
                    .system(true)
                    .systemOutput(TerminalBuilder.SystemOutput.SysErr)
                    .encoding(StandardCharsets.UTF_8)
                    .dumb(false)
                    .build();
        } catch (IllegalStateException noTerminal) {
            return Optional.empty();
        }
        try (screen) {
            // Closing it turns the echo on again.
            screen.echo(false);
            screen.writer().print(prompt);
            screen.flush();
            String line = new BufferedReader(screen.reader()).readLine();
            screen.writer().println();
            screen.flush();
            if (line == null) {
                throw ErrorCode.CANCELLED.error("no password was given");
            }
            return Optional.of(line);
        }
    }

    /** The first line of standard input. */
    static String read(Terminal terminal) throws IOException {
        try {
            ByteBuffer bytes = ByteBuffer.wrap(terminal.in().readNBytes(MOST_BYTES));
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(bytes)
                    .toString()
                    .lines()
                    .findFirst()
                    .orElse("");
        } catch (CharacterCodingException malformed) {
            throw ErrorCode.CONFIG.error("standard input is not UTF-8");
        }
    }
}
