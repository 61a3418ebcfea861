package dev.mullion.connectors.jdbc;

import com.google.common.base.Throwables;
import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.connectors.jdbc.driver.JdbcAddress;
import dev.mullion.dialects.capability.Dialect;
import dev.mullion.dialects.capability.Fault;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.source.Cluster;
import dev.mullion.engine.value.Faults;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Words one source's failures. A driver's exception is never passed on, since its text may repeat the URL. */
final class JdbcFailures {
    private static final List<Pattern> IN_URL = List.of(
            Pattern.compile("(?i)(?:password|pwd|secret|token|credentials)\\d?\\s*=\\s*\\{((?:[^}]|}})*)}"),
            Pattern.compile("(?i)(?:password|pwd|secret|token|credentials)\\d?\\s*=([^&]*)"),
            Pattern.compile("(?i)(?:password|pwd|secret|token|credentials)\\d?\\s*=([^&;,)]*)"),
            Pattern.compile("//[^:/?;=@]*:(.*)@"));

    private static final int MAX_CAUSES = 10;

    private final String source;
    private final List<String> secrets;

    JdbcFailures(SourceConfig config) {
        source = config.name().equals(Cluster.NAME) ? Cluster.NAME : "source " + config.name();
        Stream<String> inUrl = IN_URL.stream()
                .flatMap(pattern -> pattern.matcher(config.location()).results())
                .map(found -> found.group(1));
        secrets = Stream.concat(config.password().stream(), inUrl)
                .flatMap(secret -> Stream.of(secret, JdbcAddress.decoded(secret)))
                .filter(secret -> !secret.isBlank())
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
    }

    /** A connection could not be opened. */
    MullionException unreachable(Exception failure) {
        if (failure instanceof MullionException ours) {
            return ours.code().error(source + ": " + hide(ours.detail()));
        }
        String text = text(failure);
        return error(
                ErrorCode.SOURCE_UNREACHABLE,
                "cannot connect to " + source + ": " + text + "; " + remedy(state(failure), text),
                failure);
    }

    /** A statement failed, on a connection that had been opened. */
    MullionException failed(Dialect dialect, Exception failure) {
        if (failure instanceof MullionException ours) {
            return ours;
        }
        // A driver reports our own full heap as an error of its own.
        if (Throwables.getRootCause(failure) instanceof OutOfMemoryError full) {
            return MullionException.of(full);
        }
        if (failure instanceof SQLException error) {
            Optional<Fault.Found> fault = dialect.fault(
                    state(error), error.getErrorCode(), Objects.requireNonNullElse(error.getMessage(), ""));
            if (fault.isPresent()) {
                return Faults.of(
                        new Fault.Found(fault.get().fault(), hide(fault.get().detail())));
            }
        }
        return error(ErrorCode.SOURCE_FAILED, source + " failed: " + text(failure), failure);
    }

    private static String remedy(String state, String text) {
        if (state.startsWith("28") || text.contains("password") || text.contains("Login failed")) {
            return "check its user and password";
        }
        if (text.contains("PKIX")) {
            return "its certificate is not trusted; add it to Java's trust store, or for a self-signed SQL Server add ;trustServerCertificate=true to its url";
        }
        if (text.contains("database file")) {
            return "check its path";
        }
        return state.startsWith("08") || text.contains("Connection refused")
                ? "check that the server is running, and the host and port in its url"
                : "check its url";
    }

    private static String state(Exception failure) {
        return failure instanceof SQLException error ? Objects.requireNonNullElse(error.getSQLState(), "") : "";
    }

    /** The first line of the message, and of its deepest cause, which is often the only one to say what happened. */
    private String text(Throwable failure) {
        Throwable deepest = failure;
        for (int depth = 0; depth < MAX_CAUSES && deepest.getCause() != null; depth++) {
            deepest = deepest.getCause();
        }
        String outer = firstLine(failure);
        String inner = firstLine(deepest);
        return outer.contains(inner) ? outer : outer + " (" + inner + ")";
    }

    private String firstLine(Throwable failure) {
        String message = hide(Objects.requireNonNullElse(
                failure.getMessage(), failure.getClass().getSimpleName()));
        return message.strip().lines().findFirst().orElse("").replaceFirst("\\.$", "");
    }

    private MullionException error(ErrorCode code, String detail, Exception failure) {
        Exception cause = new SQLException(hide(failure.toString()), state(failure));
        cause.setStackTrace(failure.getStackTrace());
        return code.causedBy(cause, detail).blaming(source);
    }

    private String hide(String text) {
        String hidden = text;
        for (String secret : secrets) {
            hidden = hidden.replace(secret, "***");
        }
        return hidden;
    }
}
