package dev.mullion.server.cli;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.server.access.PasswordHash;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "hash-password",
        description = "Make a password_hash for the config, of a password that is typed or on standard input.")
final class HashPasswordCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Option(names = "--iterations", paramLabel = "N", description = "Of PBKDF2. Default: 100000.")
    int iterations = PasswordHash.USUAL_ITERATIONS;

    HashPasswordCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        if (iterations < PasswordHash.FEWEST_ITERATIONS || iterations > PasswordHash.MOST_ITERATIONS) {
            throw ErrorCode.CONFIG.error(
                    "--iterations is from " + PasswordHash.FEWEST_ITERATIONS + " to " + PasswordHash.MOST_ITERATIONS);
        }
        Optional<String> typed = Passwords.ask(terminal, "Password: ");
        if (typed.isPresent() && !typed.equals(Passwords.ask(terminal, "Again: "))) {
            throw ErrorCode.CONFIG.error("the two passwords differ");
        }
        String password = typed.isPresent() ? typed.get() : Passwords.read(terminal);
        if (password.isEmpty() || password.length() > PasswordHash.LONGEST_PASSWORD) {
            throw ErrorCode.CONFIG.error(
                    "a password is one line of 1 to " + PasswordHash.LONGEST_PASSWORD + " characters");
        }
        terminal.print(PasswordHash.of(password, iterations).text());
        return Main.OK;
    }
}
