package dev.mullion.connectors.http;

import com.google.common.base.Throwables;
import com.google.common.io.ByteStreams;
import dev.mullion.connectors.config.HttpConfig;
import dev.mullion.connectors.config.TableConfig;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.UnknownHostException;
import java.net.http.HttpHeaders;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.apache.hc.client5.http.RedirectException;
import org.apache.hc.client5.http.classic.ExecChain;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.ChainElement;
import org.apache.hc.client5.http.impl.DefaultHttpRequestRetryStrategy;
import org.apache.hc.client5.http.impl.DefaultRedirectStrategy;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.util.TimeValue;
import org.jspecify.annotations.Nullable;

/** Gets one table's pages. Apache's client follows redirects and tries again; credentials go to the source's own origin only. */
final class PageFetcher implements AutoCloseable {
    private static final int MAX_REDIRECTS = 5;
    private static final long FIRST_PAUSE_MILLIS = 200;
    private static final long LONGEST_PAUSE_SECONDS = 60;
    private static final List<Integer> PASSING = List.of(408, 429, 500, 502, 503, 504);

    private final HttpAddress home;
    private final TableConfig table;
    private final HttpConfig config;
    private final QueryScope scope;
    private final CloseableHttpClient client;

    // Of the request that is under way.
    private HttpAddress address;
    private long limit;
    private String tries = "";
    private @Nullable PageBody body;

    PageFetcher(HttpAddress home, Map<String, String> credentials, TableConfig table, QueryScope scope) {
        this.home = home;
        this.address = home;
        this.table = table;
        this.config = table.http();
        this.scope = scope;
        this.client = HttpClients.custom()
                .useSystemProperties()
                .setUserAgent("Mullion")
                .setDefaultRequestConfig(RequestConfig.custom()
                        .setMaxRedirects(MAX_REDIRECTS)
                        .setCircularRedirectsAllowed(true)
                        .setAuthenticationEnabled(false)
                        .setProtocolUpgradeEnabled(false)
                        .build())
                .setRetryStrategy(new Retries())
                .setRedirectStrategy(new Redirects())
                .addExecInterceptorAfter(ChainElement.RETRY.name(), "whole", this::whole)
                .addRequestInterceptorFirst((request, _entity, _context) -> {
                    credentials.keySet().forEach(request::removeHeaders);
                    request.setHeader("Accept", "application/json, */*;q=0.5");
                    if (address.hasOriginOf(home)) {
                        credentials.forEach(request::setHeader);
                    }
                })
                .disableCookieManagement()
                .disableContentCompression()
                .build();
    }

    /** The page, which may have up to so many bytes. */
    Page get(HttpAddress wanted, long most) {
        address = wanted;
        limit = most;
        tries = "";
        HttpGet request = new HttpGet(wanted.target());
        Thread thread = Thread.currentThread();
        // Only an interrupt ends the client's pause between two tries.
        QueryScope.Registration abort = scope.onCancel(() -> {
            request.cancel();
            thread.interrupt();
        });
        try (abort) {
            return client.execute(request, this::page);
        } catch (IOException failure) {
            scope.check();
            throw Throwables.getRootCause(failure) instanceof RedirectException
                    ? failed(wanted, "redirects more than " + MAX_REDIRECTS + " times")
                    : explain(failure);
        } finally {
            if (scope.isCancelled()) {
                Thread.interrupted();
            }
        }
    }

    @Override
    public void close() {
        client.close(CloseMode.IMMEDIATE);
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
        return ErrorCode.LIMIT_EXCEEDED.error(
                "the pages up to " + address + " have more than " + config.maxBytes() + " bytes (max_size)");
    }

    static MullionException failed(HttpAddress address, String problem) {
        return ErrorCode.SOURCE_FAILED.error(address + " " + problem);
    }

    /** One try, body and all. The client's own timeouts would let a body trickle for ever. */
    private ClassicHttpResponse whole(ClassicHttpRequest request, ExecChain.Scope exchange, ExecChain chain)
            throws IOException, HttpException {
        scope.check();
        CompletableFuture<Boolean> late = new CompletableFuture<Boolean>()
                .completeOnTimeout(true, config.timeout().toMillis(), TimeUnit.MILLISECONDS);
        CompletableFuture<?> stopping = late.thenAccept(over -> {
            if (over) {
                exchange.execRuntime.discardEndpoint();
            }
        });
        try (ClassicHttpResponse response = chain.proceed(request, exchange)) {
            InputStream content = response.getEntity() == null
                    ? InputStream.nullInputStream()
                    : response.getEntity().getContent();
            body = PageBody.read(
                    ByteStreams.limit(content, limit + 1), scope.progress().holding());
            if (body.size() > limit) {
                exchange.execRuntime.discardEndpoint();
                throw tooLarge(address);
            }
            response.setEntity(null);
            return response;
        } catch (IOException failure) {
            throw late.isDone() ? new SocketTimeoutException() : failure;
        } finally {
            late.complete(false);
            stopping.join();
        }
    }

    /** Partial content was not asked for, and "accepted" is not yet the data. */
    private Page page(ClassicHttpResponse response) {
        int status = response.getCode();
        if (status != 200 && status != 203 && status != 204) {
            throw failed(
                    address, "answered with status " + status + (PASSING.contains(status) ? tries : advice(status)));
        }
        Map<String, List<String>> headers = Stream.of(response.getHeaders())
                .collect(Collectors.groupingBy(
                        header -> header.getName().toLowerCase(Locale.ROOT),
                        Collectors.mapping(Header::getValue, Collectors.toList())));
        return new Page(
                address,
                HttpHeaders.of(headers, (_name, _value) -> true),
                Objects.requireNonNull(body),
                table.file().format(),
                table.file().encoding());
    }

    /** In our own words and without the cause, whose text may repeat the URL. */
    private MullionException explain(IOException failure) {
        if (failure instanceof SocketTimeoutException) {
            long millis = config.timeout().toMillis();
            return failed(
                    address,
                    "did not answer in full within " + (millis % 1000 == 0 ? millis / 1000 + " s" : millis + " ms")
                            + " (timeout)" + tries);
        }
        if (failure instanceof ConnectException
                || failure instanceof UnknownHostException
                || failure instanceof SSLException) {
            String why = failure instanceof SSLException
                    ? "TLS failed: " + failure.getMessage()
                    : failure instanceof UnknownHostException ? "the host is unknown" : "no connection could be made";
            return ErrorCode.SOURCE_UNREACHABLE.error("cannot reach " + address + ": " + why + tries);
        }
        return failed(address, "broke off its answer, or sent one that is not HTTP" + tries);
    }

    private String advice(int status) {
        if (status != 401 && status != 403) {
            return "";
        }
        return address.hasOriginOf(home)
                ? "; check the source's token or headers"
                : "; it is another origin, so it was sent no credentials";
    }

    private final class Retries extends DefaultHttpRequestRetryStrategy {
        Retries() {
            super(config.retries(), TimeValue.ofMilliseconds(1), List.of(SSLException.class), PASSING);
        }

        @Override
        public TimeValue getRetryInterval(HttpRequest request, IOException failure, int count, HttpContext context) {
            return pause(count);
        }

        @Override
        public TimeValue getRetryInterval(HttpResponse response, int count, HttpContext context) {
            TimeValue usual = pause(count);
            TimeValue asked = super.getRetryInterval(response, count, context);
            if (asked.toSeconds() > LONGEST_PAUSE_SECONDS) {
                throw failed(
                        address,
                        "answered with status " + response.getCode() + " and asks to wait " + asked.toSeconds()
                                + " s; the longest wait is " + LONGEST_PAUSE_SECONDS + " s");
            }
            return response.containsHeader("Retry-After") ? asked : usual;
        }

        private TimeValue pause(int count) {
            tries = ", on the last of " + (count + 1) + " tries";
            return TimeValue.ofMilliseconds(FIRST_PAUSE_MILLIS << Math.min(count - 1, 6));
        }
    }

    private final class Redirects extends DefaultRedirectStrategy {
        @Override
        public URI getLocationURI(HttpRequest request, HttpResponse response, HttpContext context) {
            address = follow(address, response.getFirstHeader("Location").getValue());
            return address.target();
        }

        /** Credentials are set anew for each request. */
        @Override
        public boolean isRedirectAllowed(HttpHost from, HttpHost to, HttpRequest redirect, HttpContext context) {
            return true;
        }
    }
}
