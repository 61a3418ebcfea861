package dev.mullion.connectors.http;

import java.net.http.HttpHeaders;
import java.util.Comparator;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The usual ways in which a reply, after so many records and pages, shows that it is not the last. Names are compared by their letters alone. */
record SignsOfMore(long records, int pages) {
    private static final Pattern MORE = Pattern.compile(
            "(?:has|is)?more(?:results|records|items|pages|data|rows)?(?:available)?|hasnext(?:page)?|(?:is)?truncated|exceededtransferlimit");
    private static final Pattern LAST = Pattern.compile("(?:is)?last(?:page)?|done|endofstream");
    private static final Pattern TOKEN = Pattern.compile(
            "(?:odata)?next(?:page|records|results|continuation)?(?:token|ur[li]|link|href|key|id|offset|start|marker|cursor|number|position)?"
                    + "|(?:end)?cursor|continuation(?:token)?|continue|after|scrollid|marker|bookmark|pagetoken");
    private static final Pattern TOTAL = Pattern.compile(
            "total(?:count|results?|items|records|elements|size|entries|rows|hits|found|available)?|(?:odata|record|result|item)s?count|count|numfound|nbhits|recordstotal");
    private static final Pattern PAGES = Pattern.compile("(?:total|num|nb|numberof)?pages|pagecount|lastpage");

    /** The sign in words, with the paging that it suggests. It quotes no token, as that may be a secret. */
    Optional<String> in(PageEnvelope envelope, HttpHeaders headers) {
        Map<String, String> fields = envelope.longestArray() < 0 ? Map.of() : envelope.fields();
        boolean ended =
                fields.entrySet().stream().anyMatch(field -> says(MORE, field, "false") || says(LAST, field, "true"));
        Stream<String> inBody = fields.entrySet().stream()
                .filter(field -> !ended || is(TOTAL, field.getKey()) || says(MORE, field, "true"))
                .sorted(Comparator.comparing(field -> !isToken(field)))
                .flatMap(field -> paging(field)
                        .map(paging ->
                                "its field " + field.getKey() + " shows that there is more; set paging: " + paging)
                        .stream());
        Stream<String> inHeaders = headers.map().entrySet().stream()
                .filter(header -> paging(
                                asField(header.getKey(), header.getValue().get(0)))
                        .isPresent())
                .map(
                        header -> "its header " + header.getKey()
                                + " shows that there is more; set paging: {type: page}, {type: offset} or {type: key, field: ...}");
        return Stream.concat(inBody, inHeaders).findFirst();
    }

    private Optional<String> paging(Map.Entry<String, String> field) {
        String path = field.getKey();
        if (isToken(field)) {
            boolean link = field.getValue().matches("(?s)(?:https?://|[/?]).*");
            return Optional.of(
                    "{type: " + (link ? "next" : "cursor") + ", field: " + path + (link ? "}" : ", param: ...}"));
        }
        long number = field.getValue().matches("\\d{1,18}") ? Long.parseLong(field.getValue()) : 0;
        if (is(PAGES, path) && number > pages) {
            return Optional.of("{type: page}");
        }
        if (is(TOTAL, path) && number > records) {
            return Optional.of("{type: offset} or {type: page}");
        }
        return Optional.of("{type: key, field: ...}, {type: offset} or {type: page}")
                .filter(_paging -> says(MORE, field, "true") || says(LAST, field, "false"));
    }

    private static Map.Entry<String, String> asField(String header, String value) {
        return header.equalsIgnoreCase("Content-Range")
                ? Map.entry("total", value.substring(value.indexOf('/') + 1))
                : Map.entry(header.replaceFirst("(?i)^(?:x-)?(?:ms-|wp-)?(?:pagination-?|paging-)?", ""), value);
    }

    /** A number under {@code offset} says where this page is, and a text where the next is. */
    private static boolean isToken(Map.Entry<String, String> field) {
        return !field.getValue().matches("|0|-1|false")
                && (is(TOKEN, field.getKey())
                        || (name(field.getKey()).equals("offset")
                                && !field.getValue().matches("\\d+")));
    }

    private static boolean says(Pattern flag, Map.Entry<String, String> field, String value) {
        return field.getValue().equalsIgnoreCase(value) && is(flag, field.getKey());
    }

    private static boolean is(Pattern kind, String path) {
        return kind.matcher(name(path)).matches();
    }

    private static String name(String path) {
        return path.replaceFirst("\\.(?:href|value|url)$", "")
                .replaceFirst("(?s).*\\.", "")
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^a-z]", "");
    }
}
