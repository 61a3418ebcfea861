package dev.mullion.server.cli;

import dev.mullion.engine.error.Suggestions;
import java.util.List;
import java.util.regex.Pattern;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Words a command line that does not parse, without repeating what may be a password. */
final class UsageErrors {
    /** The rest of a word that looks like a URL or an assignment, either of which may hold a password. */
    private static final Pattern MAYBE_SECRET = Pattern.compile("(?s)([=:]).+");

    private UsageErrors() {}

    static String describe(ParameterException failure, List<String> arguments) {
        CommandSpec command = failure.getCommandLine().getCommandSpec();
        String message = String.valueOf(failure.getMessage());
        if (failure instanceof UnmatchedArgumentException unmatched
                && !unmatched.getUnmatched().isEmpty()) {
            String word = unmatched.getUnmatched().get(0);
            message = unmatched.isUnknownOption() ? unknownOption(word, command) : strayWord(word, command);
        }
        for (String argument : arguments) {
            message = message.replace(argument, MAYBE_SECRET.matcher(argument).replaceFirst("$1..."));
        }
        return message + "\nSee " + command.qualifiedName() + " --help.";
    }

    private static String unknownOption(String word, CommandSpec command) {
        String name = word.replaceFirst("(?s)=.*", "");
        if (command.subcommands().values().stream()
                .anyMatch(each -> each.getCommandSpec().findOption(name) != null)) {
            return name + " goes after the command";
        }
        return command.qualifiedName() + " has no option " + name
                + Suggestions.didYouMean(name, command.optionsMap().keySet());
    }

    private static String strayWord(String word, CommandSpec command) {
        if (command.parent() == null) {
            return "unknown command " + word
                    + Suggestions.didYouMean(word, command.subcommands().keySet());
        }
        if (command.userObject() instanceof HashPasswordCommand) {
            return "hash-password asks for the password, or reads it from standard input; other users can see arguments";
        }
        String hint = "";
        if (command.findOption("--config") != null && word.matches(".*\\.ya?ml")) {
            hint = "; put --config before it";
        } else if (command.findOption("--source") != null && word.matches("(?s)[\\w-]+=.+")) {
            hint = "; put --source before it";
        } else if (command.findOption("-e") != null) {
            hint = "; give one script, or -e and the statements in quotes";
        }
        return "unexpected argument " + word + hint;
    }
}
