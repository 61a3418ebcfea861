package dev.mullion.connectors.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.connectors.file.Queries;
import dev.mullion.connectors.file.Queries.Answer;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Limits;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class HttpTest {
    private static final Map<String, ?> SECRETS = Map.of("token", "t0ken", "headers", Map.of("X-Key", "k3y"));

    private final Service service = new Service();

    @AfterEach
    void stop() {
        service.close();
    }

    @Test
    void followsLinksAndSeesAFieldOfTheLastPage() {
        service.on("/v1/items", exchange -> {
            if (exchange.getRequestURI().getQuery() == null) {
                Service.reply(exchange, 200, "[{\"a\":1}]", "Link", "<?ids=1,2>; rel=\"last next\", </none>; rel=prev");
            } else {
                Service.reply(exchange, 200, "[{\"a\":2.5,\"b\":\"x\"}]", "Link", "</none>; rel=\"first\"");
            }
        });
        assertThat(Queries.once(Path.of(""), service.url("/v1/items"), SECRETS, "SELECT * FROM s.items")
                        .rows())
                .containsExactly("1.0|NULL", "2.5|x");
        assertThat(service.requests)
                .containsExactly("/v1/items Bearer t0ken k3y", "/v1/items?ids=1,2 Bearer t0ken k3y");
    }

    @Test
    void pagesByCursorPastAnEmptyPage() {
        Map<String, String> pages = Map.of(
                "q=1", "{\"data\":[{\"a\":1}],\"meta\":{\"next\":\"x&y =\"}}",
                "q=1&after=x%26y%20%3D", "{\"meta\":{\"next\":7},\"data\":[]}",
                "q=1&after=7", "{\"data\":[{\"a\":2}],\"meta\":{\"next\":null}}");
        service.on(
                "/t",
                exchange -> Service.reply(
                        exchange, 200, pages.get(exchange.getRequestURI().getRawQuery())));
        Answer answer = read(
                "/t?q=1",
                Map.of("records", "data", "paging", Map.of("type", "cursor", "field", "meta.next", "param", "after")));
        assertThat(answer.rows()).containsExactly("1", "2");
        assertThat(answer.warnings()).isEmpty();
        assertThatThrownBy(() -> read(
                        "/t?q=1", Map.of("records", "data", "paging", Map.of("type", "cursor", "field", "meta.nxt"))))
                .hasMessageContainingAll("no field meta.nxt", "field: meta.next");
    }

    @Test
    void pagesByAUrlInTheBodyAndFailsWhenNotToldTo() {
        service.on("/t", 200, "{\"results\":[{\"a\":1}],\"next\":\"/u\"}");
        service.on("/u", 200, "{\"results\":[{\"a\":2}],\"next\":null}");
        assertThat(read("/t", Map.of("records", "results", "paging", Map.of("type", "next", "field", "next")))
                        .rows())
                .containsExactly("1", "2");
        assertThatThrownBy(() -> read("/t", Map.of("records", "results")))
                .hasMessageContaining("paging: {type: next, field: next}");
    }

    @Test
    void pagesByOffsetOrNumberUntilAPageIsEmpty() {
        Map<String, String> pages = Map.of(
                "offset=0",
                "[{\"a\":1},{\"a\":2}]",
                "offset=2",
                "[{\"a\":3}]",
                "offset=3",
                "[{\"a\":4}]",
                "p=1",
                "[{\"a\":5}]",
                "p=2",
                "[{\"a\":6}]");
        service.on(
                "/t",
                exchange -> Service.reply(
                        exchange,
                        200,
                        pages.getOrDefault(exchange.getRequestURI().getQuery(), "[]")));
        assertThat(read("/t", Map.of("paging", Map.of("type", "offset"))).rows())
                .containsExactly("1", "2", "3", "4");
        assertThat(read("/t", Map.of("paging", Map.of("type", "page", "param", "p")))
                        .rows())
                .containsExactly("5", "6");
    }

    @Test
    void loopsAreRefused() {
        service.on("/link", 200, "[{\"a\":1}]", "Link", "</link>; rel=next");
        service.on("/cursor", 200, "{\"d\":[{\"a\":1}],\"c\":\"same\"}");
        service.on("/moved", 302, "", "Location", "/moved");
        service.on(
                "/endless",
                exchange ->
                        Service.reply(exchange, 200, "[]", "Link", "<?n=" + service.requests.size() + ">; rel=next"));
        assertThatThrownBy(() -> read("/link", Map.of())).hasMessageContaining("loop");
        assertThatThrownBy(
                        () -> read("/cursor", Map.of("records", "d", "paging", Map.of("type", "cursor", "field", "c"))))
                .hasMessageContaining("loop");
        assertThatThrownBy(() -> read("/link", Map.of("paging", Map.of("type", "offset"))))
                .hasMessageContaining("repeats an earlier page");
        assertThatThrownBy(() -> read("/moved", Map.of())).hasMessageContaining("redirects more than 5 times");
        assertThatThrownBy(() -> read("/endless", Map.of("max_pages", 4)))
                .hasMessageContaining("more than 4 pages (max_pages)");
    }

    @Test
    void credentialsStayWithTheirOrigin() {
        try (Service other = new Service()) {
            service.on("/t", 307, "", "Location", "/here");
            service.on("/here", 200, "[{\"a\":1}]", "Link", "<" + other.url("/linked") + ">; rel=next");
            other.on("/linked", 200, "[{\"a\":2}]", "Link", "<" + service.url("/away") + ">; rel=next");
            service.on("/away", 302, "", "Location", other.url("/moved"));
            other.on("/moved", 200, "[{\"a\":3}]");
            assertThat(read("/t?key=s3cret", SECRETS).rows()).containsExactly("1", "2", "3");
            assertThat(service.requests).hasSize(3).allMatch(request -> request.endsWith("Bearer t0ken k3y"));
            assertThat(other.requests).containsExactly("/linked null null", "/moved null null");
        }
    }

    @Test
    void aLinkThatIsNotHttpIsRefused() {
        service.on("/t", 200, "[]", "Link", "<mailto:ana@example.com>; rel=next");
        assertThatThrownBy(() -> read("/t", Map.of())).hasMessageContaining("not an http or https URL");
    }

    @Test
    void aFailedPageFailsTheQueryAndShowsNoSecret() {
        service.on("/t", 200, "[{\"a\":1}]", "Link", "</gone?page=2&key=s3cret>; rel=next");
        service.on("/gone", 404, "no page for s3cret");
        service.on("/bad", 200, "[{\"a\":1},\n{\"a\"");
        service.on("/one", 200, "[{\"a\":1}]");
        assertThatThrownBy(() -> read("/t", Map.of("on_error", "skip")))
                .hasMessage("[SOURCE_FAILED] line 1, column 15: " + service.url("/gone?page=2&key=***")
                        + " answered with status 404")
                .hasNoCause();
        assertThatThrownBy(() -> read("/bad?s3cret", Map.of()))
                .hasMessageContaining(service.url("/bad?***") + ", line 2: the JSON is cut off");
        String withLogin = service.url("/one?key=s3cret").replace("//", "//ana:s3cret@");
        assertThat(String.join(
                        "\n",
                        Queries.once(Path.of(""), withLogin, Map.of(), "EXPLAIN SELECT * FROM s")
                                .rows()))
                .contains("/one?key=***")
                .doesNotContain("s3cret");
        assertThat(service.requests).last().asString().contains("Basic YW5hOnMzY3JldA==");
        assertThatThrownBy(() -> read("/one", Map.of("token", "s3cret\nx")))
                .hasMessageContaining("token")
                .hasMessageNotContaining("s3cret");
    }

    @Test
    void retriesAreBoundedAndHeedRetryAfter() {
        service.on(
                "/t",
                exchange -> Service.reply(
                        exchange, service.requests.size() < 3 ? 429 : 200, "[{\"a\":1}]", "Retry-After", "0"));
        service.on("/down", 503, "", "Retry-After", "Thu, 01 Jan 2015 00:00:00 GMT");
        service.on("/later", 429, "", "Retry-After", "3600");
        assertThat(read("/t", Map.of()).rows()).containsExactly("1");
        assertThatThrownBy(() -> read("/down", Map.of("retries", 2)))
                .hasMessageContaining("status 503, on the last of 3 tries");
        assertThatThrownBy(() -> read("/later", Map.of())).hasMessageContaining("asks to wait 3600 s");
        assertThat(service.requests).hasSize(7);
    }

    @Test
    void aBodyThatStallsOrBreaksOffIsNotTakenForWhole() {
        for (String path : List.of("/stall", "/cut")) {
            service.on(path, exchange -> {
                exchange.sendResponseHeaders(200, 100);
                exchange.getResponseBody().write("{\"a\":1}\n".getBytes(StandardCharsets.UTF_8));
                exchange.getResponseBody().flush();
                if (path.equals("/cut")) {
                    throw new IOException("the test's service drops the connection");
                }
            });
        }
        assertThatThrownBy(() -> read("/stall", Map.of("timeout", "200ms", "retries", 0)))
                .hasMessageContaining("within 200 ms (timeout)");
        assertThatThrownBy(() -> read("/cut", Map.of("retries", 0))).hasMessageContaining("broke off");
    }

    @Test
    void theSizeLimitHoldsForAllPagesAndForGzip() {
        String page = "[" + " ".repeat(600) + "]";
        service.on("/t", 200, page, "Link", "</u>; rel=next");
        service.on("/u", 200, page);
        service.on("/packed", exchange -> {
            exchange.sendResponseHeaders(200, 0);
            try (GZIPOutputStream body = new GZIPOutputStream(exchange.getResponseBody())) {
                body.write("{\"a\":1}\n".repeat(1000).getBytes(StandardCharsets.UTF_8));
            }
        });
        assertThatThrownBy(() -> read("/t", Map.of("max_size", "1KB")))
                .hasMessageContainingAll("[LIMIT_EXCEEDED]", "/u", "max_size");
        assertThatThrownBy(() -> read("/packed", Map.of("max_size", "1KB"))).hasMessageContaining("max_size");
        assertThat(read("/packed", Map.of()).rows()).hasSize(1000);
    }

    @Test
    void eachQueryFetchesAnewUnlessATableIsCached() {
        service.on("/api/", exchange -> Service.reply(exchange, 200, "[{\"n\":" + service.requests.size() + "}]"));
        Map<String, ?> tables =
                Map.of("tables", Map.of("live", Map.of("url", "/a?x=1"), "kept", Map.of("url", "b", "cache", "1h")));
        try (Queries queries = new Queries(Path.of(""), service.url("/api?v=2"), tables)) {
            assertThat(Stream.of("live", "live", "kept", "kept")
                            .flatMap(table -> queries.rows("SELECT n FROM s." + table).stream()))
                    .containsExactly("1", "2", "3", "3");
        }
        assertThat(service.requests).startsWith("/api/a?x=1&v=2 null null").endsWith("/api/b?v=2 null null");
    }

    @Test
    void cancelAndTheQueryTimeoutStopAFetch() {
        QueryScope scope = new QueryScope();
        service.on("/silent", exchange -> scope.cancel());
        service.on("/busy", 503, "", "Retry-After", "60");
        try (Queries queries = new Queries(Path.of(""), service.url("/silent"), Map.of("timeout", "1h"))) {
            assertThatThrownBy(() -> queries.ask("SELECT * FROM s", scope)).hasMessageContaining("[CANCELLED]");
        }
        Limits brief =
                new Limits(1 << 26, Duration.ofMillis(300), 1, Limits.defaults().spillDirectory());
        try (Queries queries = new Queries(Path.of(""), service.url("/busy"), Map.of(), brief)) {
            assertThatThrownBy(() -> queries.ask("SELECT * FROM s")).hasMessageContaining("[TIMEOUT]");
        }
    }

    private Answer read(String path, Map<String, ?> options) {
        return Queries.once(Path.of(""), service.url(path), options, "SELECT * FROM s");
    }
}
