package dev.mullion.connectors.http;

import com.google.common.base.Throwables;
import dev.mullion.connectors.config.HttpConfig;
import dev.mullion.connectors.config.TableConfig;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import java.io.IOException;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;

/** Gets one table's pages, through redirects and passing failures. Credentials go to the source's own origin only. */
final class PageFetcher {
    private static final int MAX_REDIRECTS = 5;
    private static final Duration FIRST_PAUSE = Duration.ofMillis(200);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(60);
    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
    private static final Set<Integer> PASSING = Set.of(408, 429, 500, 502, 503, 504);

    private final HttpClient client;
    private final HttpAddress home;
    private final Map<String, String> credentials;
    private final TableConfig table;
    private final HttpConfig config;
    private final QueryScope scope;

    PageFetcher(
            HttpClient client, HttpAddress home, Map<String, String> credentials, TableConfig table, QueryScope scope) {
        this.client = client;
        this.home = home;
        this.credentials = credentials;
        this.table = table;
        this.config = table.http();
        this.scope = scope;
    }

    /** The page, which may have up to so many bytes. */
    Page get(HttpAddress wanted, long limit) {
        HttpAddress address = wanted;
        for (int redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
            HttpResponse<PageBody> response = withRetries(address, limit);
            int status = response.statusCode();
            // Partial content was not asked for, and "accepted" is not yet the data.
            if (status == 200 || status == 203 || status == 204) {
                return new Page(
                        address,
                        response.headers(),
                        response.body(),
                        table.file().format(),
                        table.file().encoding());
            }
            Optional<String> target = response.headers().firstValue("Location");
            if (!REDIRECTS.contains(status) || target.isEmpty()) {
                throw failed(address, "answered with status " + status + advice(address, status));
            }
            address = follow(address, target.get());
        }
        throw failed(wanted, "redirects more than " + MAX_REDIRECTS + " times");
    }

    static HttpAddress follow(HttpAddress from, String link) {
        HttpAddress to = from.follow(link)
                .orElseThrow(() -> failed(from, "leads on to something that is not an http or https URL"));
        if (from.isSecure() && !to.isSecure()) {
            throw failed(from, "leads on to " + to + ", which is not encrypted");
        }
        return to;
    }

    MullionException tooLarge(HttpAddress address) {
        return new MullionException(
                ErrorCode.LIMIT_EXCEEDED,
                "the pages up to " + address + " have more than " + config.maxBytes() + " bytes (max_size)");
    }

    static MullionException failed(HttpAddress address, String problem) {
        return new MullionException(ErrorCode.SOURCE_FAILED, address + " " + problem);
    }

    private HttpResponse<PageBody> withRetries(HttpAddress address, long limit) {
        for (int attempt = 0; ; attempt++) {
            Duration pause = FIRST_PAUSE.multipliedBy(1L << Math.min(attempt, 6));
            String tries = attempt == 0 ? "" : ", on the last of " + (attempt + 1) + " tries";
            try {
                HttpResponse<PageBody> response = send(address, limit);
                if (!PASSING.contains(response.statusCode())) {
                    return response;
                }
                String answer = "answered with status " + response.statusCode();
                if (attempt == config.retries()) {
                    throw failed(address, answer + tries);
                }
                pause = response.headers()
                        .firstValue("Retry-After")
                        .flatMap(PageFetcher::retryAfter)
                        .orElse(pause);
                if (pause.compareTo(LONGEST_PAUSE) > 0) {
                    throw failed(
                            address,
                            answer + " and asks to wait " + pause.toSeconds() + " s; the longest wait is "
                                    + LONGEST_PAUSE.toSeconds() + " s");
                }
            } catch (IOException failure) {
                if (attempt == config.retries() || failure instanceof SSLException) {
                    throw explain(address, failure, tries);
                }
            }
            sleep(pause);
        }
    }

    private HttpResponse<PageBody> send(HttpAddress address, long limit) throws IOException {
        HttpRequest.Builder request = HttpRequest.newBuilder(address.uri())
                .header("Accept", "application/json, */*;q=0.5")
                .header("User-Agent", "Mullion");
        if (!address.isSecure()) {
            // Without TLS, HTTP/2 starts with an upgrade request that some servers refuse.
            request.version(HttpClient.Version.HTTP_1_1);
        }
        if (address.hasOriginOf(home)) {
            credentials.forEach(request::setHeader);
        }
        scope.check();
        PageBody.Receiver receiver = new PageBody.Receiver(limit);
        CompletableFuture<HttpResponse<PageBody>> response = client.sendAsync(request.build(), head -> receiver);
        QueryScope.Registration abort = scope.onCancel(() -> response.cancel(true));
        try {
            // The client's own timeout ends with the headers, and would let a body trickle for ever.
            return response.get(config.timeout().toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException slow) {
            throw new HttpTimeoutException("timed out");
        } catch (ExecutionException | CancellationException failure) {
            scope.check();
            if (receiver.overflowed()) {
                throw tooLarge(address);
            }
            throw failure.getCause() instanceof IOException cause ? cause : new IOException(failure.getCause());
        } catch (InterruptedException interrupted) {
            throw cancelled();
        } finally {
            abort.close();
            response.cancel(true);
        }
    }

    /** In our own words and without the cause, whose text may repeat the URL. */
    private MullionException explain(HttpAddress address, IOException failure, String tries) {
        if (failure instanceof HttpTimeoutException) {
            long millis = config.timeout().toMillis();
            return failed(
                    address,
                    "did not answer in full within " + (millis % 1000 == 0 ? millis / 1000 + " s" : millis + " ms")
                            + " (timeout)" + tries);
        }
        if (failure instanceof ConnectException || failure instanceof SSLException) {
            boolean unknown = Throwables.getRootCause(failure) instanceof UnresolvedAddressException;
            String why = failure instanceof SSLException
                    ? "TLS failed: " + failure.getMessage()
                    : unknown ? "the host is unknown" : "no connection could be made";
            return new MullionException(ErrorCode.SOURCE_UNREACHABLE, "cannot reach " + address + ": " + why + tries);
        }
        return failed(address, "broke off its answer, or sent one that is not HTTP" + tries);
    }

    private String advice(HttpAddress address, int status) {
        if (status != 401 && status != 403) {
            return "";
        }
        return address.hasOriginOf(home)
                ? "; check the source's token or headers"
                : "; it is another origin, so it was sent no credentials";
    }

    private static Optional<Duration> retryAfter(String header) {
        if (header.strip().matches("\\d{1,15}")) {
            return Optional.of(Duration.ofSeconds(Long.parseLong(header.strip())));
        }
        try {
            return Optional.of(Duration.between(
                    Instant.now(),
                    ZonedDateTime.parse(header.strip(), DateTimeFormatter.RFC_1123_DATE_TIME)
                            .toInstant()));
        } catch (DateTimeParseException unreadable) {
            return Optional.empty();
        }
    }

    private void sleep(Duration pause) {
        CountDownLatch stopped = new CountDownLatch(1);
        QueryScope.Registration wakeUp = scope.onCancel(stopped::countDown);
        try (wakeUp) {
            if (stopped.await(pause.toMillis(), TimeUnit.MILLISECONDS)) {
                scope.check();
            }
        } catch (InterruptedException interrupted) {
            throw cancelled();
        }
    }

    private static MullionException cancelled() {
        Thread.currentThread().interrupt();
        return new MullionException(ErrorCode.CANCELLED, "the query was cancelled");
    }
}
