package dev.mullion.connectors.http;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.google.common.io.ByteStreams;
import dev.mullion.connectors.config.FileConfig.Format;
import dev.mullion.connectors.file.FileName;
import dev.mullion.connectors.file.format.ReadFindings;
import dev.mullion.connectors.file.format.RecordInput;
import dev.mullion.connectors.file.format.Utf8Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.http.HttpHeaders;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/**
 * One successful response.
 *
 * @param address where it came from, after any redirects
 */
record Page(
        HttpAddress address, HttpHeaders headers, PageBody body, Optional<Format> declared, Optional<Charset> encoding)
        implements RecordInput {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();
    private static final String QUOTED = "\"(?:[^\"\\\\]++|\\\\.)*+\"";
    private static final Pattern LINK = Pattern.compile("<([^>]*+)>((?:[^<\"]++|" + QUOTED + ")*+)");
    private static final Pattern PARAMETER = Pattern.compile(";\\s*+([^=;\\s]++)\\s*+=\\s*+(" + QUOTED + "|[^;,]*+)");
    private static final Pattern CHARSET = Pattern.compile("(?i);\\s*charset\\s*=\\s*\"?([\\w.:-]+)");

    @Override
    public String label() {
        return address.toString();
    }

    @Override
    public Format format() {
        String type = headers.firstValue("Content-Type").orElse("").toLowerCase(Locale.ROOT);
        return declared.orElseGet(() -> {
            if (type.contains("json")) {
                return type.contains("ndjson") || type.contains("jsonl") ? Format.JSONL : Format.JSON;
            }
            if (type.startsWith("text/tab-separated-values")) {
                return Format.TSV;
            }
            return type.startsWith("text/csv")
                    ? Format.CSV
                    : FileName.of(address.lastStep()).format().orElse(Format.JSON);
        });
    }

    @Override
    public Optional<Charset> charset() {
        Matcher named = CHARSET.matcher(headers.firstValue("Content-Type").orElse(""));
        try {
            return named.find() ? Optional.of(Charset.forName(named.group(1))) : Optional.empty();
        } catch (IllegalArgumentException unknown) {
            throw PageFetcher.failed(
                    address, "is in the character set " + named.group(1) + ", which is unknown; set encoding");
        }
    }

    @Override
    public InputStream open() throws IOException {
        return body.open();
    }

    /** Its size once any gzip is undone, counted only a little past the limit. */
    long unpackedSize(long limit) {
        try (InputStream text = unpacked()) {
            return text instanceof GZIPInputStream
                    ? ByteStreams.exhaust(ByteStreams.limit(text, limit + 1))
                    : body.size();
        } catch (IOException toBeFoundByTheSurvey) {
            return body.size();
        }
    }

    /** The target of the {@code Link} header's {@code next} relation. */
    Optional<String> nextLink() {
        return headers.allValues("Link").stream()
                .flatMap(header -> LINK.matcher(header).results())
                .filter(link -> PARAMETER
                        .matcher(link.group(2))
                        .results()
                        .filter(parameter -> parameter.group(1).equalsIgnoreCase("rel"))
                        .limit(1)
                        .anyMatch(relations -> relations
                                .group(2)
                                .replace("\\", "")
                                .matches("(?is)(?:.*[\\s\"'])?next(?:[\\s\"'].*)?")))
                .map(link -> link.group(1))
                .findFirst();
    }

    /** What stands beside the records of a JSON document. The page has been found to be well formed. */
    PageEnvelope envelope() {
        if (format() != Format.JSON) {
            return PageEnvelope.NONE;
        }
        try (JsonParser parser = JSON.createParser(new InputStreamReader(
                Utf8Text.of(open(), encoding.or(this::charset), new ReadFindings()), StandardCharsets.UTF_8))) {
            PageEnvelope found = PageEnvelope.read(parser);
            return parser.nextToken() == null ? found : PageEnvelope.NONE;
        } catch (IOException skipped) {
            return PageEnvelope.NONE;
        }
    }

    private InputStream unpacked() throws IOException {
        try (InputStream head = body.open()) {
            return head.read() == 0x1f && head.read() == 0x8b ? new GZIPInputStream(body.open()) : body.open();
        }
    }
}
