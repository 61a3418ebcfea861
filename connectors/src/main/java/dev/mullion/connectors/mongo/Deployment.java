package dev.mullion.connectors.mongo;

import com.google.common.base.Throwables;
import com.mongodb.ConnectionString;
import com.mongodb.MongoClientSettings;
import com.mongodb.MongoCommandException;
import com.mongodb.MongoException;
import com.mongodb.MongoSecurityException;
import com.mongodb.MongoTimeoutException;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.connectors.mongo.pipeline.RaisedErrors;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.value.Faults;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.bson.BSONException;

/** The driver's client for one source, and the errors that come from it, with no password in them. */
final class Deployment implements AutoCloseable {
    private static final Pattern URL = Pattern.compile("(?is)(mongodb(?:\\+srv)?://)(?:([^:/?]*)(?::([^/?]*))?@)?(.*)");
    private static final int SELECTION_SECONDS = 3;
    private static final int CONNECT_SECONDS = 10;
    private static final Duration ELECTION = Duration.ofSeconds(30);

    private final String source;
    private final List<String> secrets = new ArrayList<>();
    private final String defaultDatabase;
    private final MongoClient client;
    private final Duration patience;

    /** Starts to connect, in the background. */
    Deployment(SourceConfig config) {
        this.source = config.name();
        ConnectionString url = parse(config);
        this.patience = url.getServerSelectionTimeout() == null ? ELECTION : Duration.ZERO;
        this.defaultDatabase = Objects.requireNonNullElse(url.getDatabase(), "test");
        // The URL comes last, so that its own options win.
        MongoClientSettings settings = MongoClientSettings.builder()
                .applicationName("mullion")
                .applyToClusterSettings(cluster -> cluster.serverSelectionTimeout(SELECTION_SECONDS, TimeUnit.SECONDS))
                .applyToSocketSettings(socket -> socket.connectTimeout(CONNECT_SECONDS, TimeUnit.SECONDS))
                .applyConnectionString(url)
                .build();
        this.client = MongoClients.create(settings);
    }

    MongoClient client() {
        return client;
    }

    String defaultDatabase() {
        return defaultDatabase;
    }

    <T> T ask(QueryScope scope, Supplier<T> request) {
        long began = System.nanoTime();
        while (true) {
            try {
                return request.get();
            } catch (MongoTimeoutException noServer) {
                if (!isElecting() || System.nanoTime() - began > patience.toNanos()) {
                    throw explain(noServer);
                }
                scope.check();
            } catch (MongoException | BSONException | IllegalStateException failure) {
                throw explain(failure);
            }
        }
    }

    /** Members of a replica set answer, though none is fit to be asked. */
    private boolean isElecting() {
        return client.getClusterDescription().getServerDescriptions().stream()
                .anyMatch(server -> server.isOk() && server.isReplicaSetMember());
    }

    @Override
    public void close() {
        client.close();
    }

    MullionException explain(RuntimeException failure) {
        if (failure instanceof MongoSecurityException) {
            return error(
                    ErrorCode.SOURCE_UNREACHABLE, "refused the login; check the user, the password and authSource");
        }
        if (failure instanceof MongoTimeoutException) {
            String causes = client.getClusterDescription().getServerDescriptions().stream()
                    .map(server -> server.getAddress() + ": "
                            + (server.getException() == null
                                    ? "no suitable server answered"
                                    : rootMessage(server.getException())))
                    .collect(Collectors.joining("; "));
            return error(ErrorCode.SOURCE_UNREACHABLE, "cannot be reached: " + causes);
        }
        if (failure instanceof MongoCommandException refusal) {
            return RaisedErrors.in(refusal.getErrorMessage())
                    .map(Faults::of)
                    .orElseGet(() -> error(ErrorCode.SOURCE_FAILED, "failed: " + refusal.getErrorMessage()));
        }
        return RaisedErrors.in(String.valueOf(failure.getMessage()))
                .map(Faults::of)
                .orElseGet(() -> error(ErrorCode.SOURCE_FAILED, "failed: " + rootMessage(failure)));
    }

    private static String rootMessage(Throwable failure) {
        return String.valueOf(Throwables.getRootCause(failure).getMessage());
    }

    private MullionException error(ErrorCode code, String what) {
        String text = what;
        for (String secret : secrets) {
            text = secret.isEmpty() ? text : text.replace(secret, "***");
        }
        return code.error("source " + source + " " + text).blaming(source);
    }

    /** The {@code user} and {@code password} options take the place of the URL's own. */
    private ConnectionString parse(SourceConfig config) {
        Matcher parts = URL.matcher(config.location());
        try {
            if (!parts.matches()) {
                throw new IllegalArgumentException();
            }
            Optional<String> user =
                    config.user().map(Deployment::encoded).or(() -> Optional.ofNullable(parts.group(2)));
            Optional<String> password =
                    config.password().map(Deployment::encoded).or(() -> Optional.ofNullable(parts.group(3)));
            password.ifPresent(text -> secrets.addAll(List.of(text, URLDecoder.decode(text, StandardCharsets.UTF_8))));
            String login = user.map(
                            name -> name + password.map(text -> ":" + text).orElse("") + "@")
                    .orElse("");
            return new ConnectionString(parts.group(1).toLowerCase(Locale.ROOT) + login + parts.group(4));
        } catch (IllegalArgumentException | MongoException _malformed) {
            // The driver's message quotes parts of the URL, which may be parts of a password.
            throw error(
                    ErrorCode.CONFIG,
                    "has a URL that cannot be read or resolved; write mongodb://host[:port]/database[?options], and give"
                            + " the login as the user and password options");
        }
    }

    private static String encoded(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }
}
