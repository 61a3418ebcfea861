package dev.mullion.connectors.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.connectors.file.Queries;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Services that are read with no {@code paging}, and the ways of paging that go by the records. */
class PagingTest {
    private final Service service = new Service();

    @AfterEach
    void stop() {
        service.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            "@odata.nextLink": "/u"                           | X-None | -
            "_links": {"next": {"href": "/u"}}                | X-None | -
            "links": {"self": "/t", "next": "/u"}             | X-None | -
            "links": [{"rel": "next", "href": "/u"}]          | X-None | -
            "total": 2                                        | Link   | </x>; title="a \\"; rel=next"; rel=prev, </u>; title="<b>, \\""; rel="last next"
            """)
    void standardLinksAreFollowed(String field, String header, String value) {
        service.on("/t", 200, "{\"my.data\": [{\"a\": 1}], " + field + "}", header, value);
        service.on("/u", 200, "{\"my.data\": [{\"a\": 2}], \"total\": 2}");
        assertThat(rows("/t", Map.of("records", "my.data"))).containsExactly("1", "2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            "total": 250                                      | X-None          | -             | field total
            "meta": {"pagination": {"total_pages": 3}}        | X-None          | -             | {type: page}
            "has_more": true                                  | X-None          | -             | field has_more
            "last": false                                     | X-None          | -             | field last
            "nextPageToken": "s3cret"                         | X-None          | -             | {type: cursor, field: nextPageToken
            "@odata.count": 9                                 | X-None          | -             | field @odata.count
            "x": 0                                            | X-Total-Count   | 250           | header x-total-count
            "x": 0                                            | X-WP-TotalPages | 3             | header x-wp-totalpages
            "x": 0                                            | Content-Range   | items 0-0/250 | header content-range
            "x": 0                                            | X-Next-Page     | 2             | header x-next-page
            """)
    void aSignOfMoreIsAnErrorUnlessOnePageIsMeant(String field, String header, String value, String words) {
        service.on("/t", 200, "{\"data\": [{\"a\": 1}], " + field + "}", header, value);
        assertThatThrownBy(() -> rows("/t", Map.of("records", "data")))
                .hasMessageContainingAll(words, "paging", "{type: none}")
                .hasMessageNotContaining("s3cret");
        assertThatThrownBy(() -> rows("/t", Map.of())).hasMessageContaining(words);
        assertThat(rows("/t", Map.of("records", "data", "paging", Map.of("type", "none"))))
                .containsExactly("1");
    }

    @Test
    void aLastPageIsWhole() {
        service.on("/t", 200, """
                {"data": [{"total": 9}, {"total": 8}], "count": 2, "pages": 1, "offset": 0, "next": null, "has_more": false, "end_cursor": "z"}""", "X-Total-Count", "2");
        assertThat(rows("/t", Map.of("records", "data"))).containsExactly("9", "8");
    }

    @Test
    void pagesByTheLastRecordsKey() {
        Map<String, String> pages =
                Map.of("null", "[{\"id\": 1}, {\"id\": 5}]", "since=5", "[{\"id\": 7}]", "since=7", "[]");
        service.on(
                "/t",
                exchange -> Service.reply(
                        exchange,
                        200,
                        pages.getOrDefault(
                                String.valueOf(exchange.getRequestURI().getQuery()), "[{\"id\": 5}]")));
        assertThat(rows("/t", Map.of("paging", Map.of("type", "key", "field", "id", "param", "since"))))
                .containsExactly("1", "5", "7");
        assertThatThrownBy(() -> rows("/t", Map.of("paging", Map.of("type", "key", "field", "id"))))
                .hasMessageContaining("parameter named after");
    }

    @Test
    void theMediaTypeTellsTheFormatAndTheEncoding() {
        service.on("/t", exchange -> {
            exchange.getResponseHeaders().add("Content-Type", "text/tab-separated-values; charset=\"ISO-8859-1\"");
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write("a,b\tc\nMüller, Jo\t2\n".getBytes(StandardCharsets.ISO_8859_1));
            exchange.close();
        });
        assertThat(rows("/t", Map.of())).containsExactly("Müller, Jo|2");
    }

    private List<String> rows(String path, Map<String, ?> options) {
        return Queries.once(Path.of(""), service.url(path), options, "SELECT * FROM s")
                .rows();
    }
}
