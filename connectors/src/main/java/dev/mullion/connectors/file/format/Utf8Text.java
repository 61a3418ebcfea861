package dev.mullion.connectors.file.format;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/** An input's text as UTF-8 with no byte-order mark, whatever its compression and encoding. */
public final class Utf8Text {
    static final String MISENCODED = "set encoding to the one it was saved in, which is often windows-1252";

    private static final int GZIP_BUFFER = 1 << 16;

    private Utf8Text() {}

    /**
     * The encoding is what a byte-order mark says, else the declared one, else UTF-8. UTF-8 is handed on untouched, for
     * speed, so whoever reads the result must check it.
     */
    public static InputStream of(InputStream raw, Optional<Charset> declared, ReadFindings findings)
            throws IOException {
        BOMInputStream bytes = BOMInputStream.builder()
                .setInputStream(unpacked(raw, findings))
                .setByteOrderMarks(
                        ByteOrderMark.UTF_8,
                        ByteOrderMark.UTF_16LE,
                        ByteOrderMark.UTF_16BE,
                        ByteOrderMark.UTF_32LE,
                        ByteOrderMark.UTF_32BE)
                .get();
        Charset charset =
                bytes.hasBOM() ? Charset.forName(bytes.getBOMCharsetName()) : declared.orElse(StandardCharsets.UTF_8);
        if (charset.equals(StandardCharsets.UTF_8)) {
            if (bytes.hasBOM()) {
                findings.obstruct("starts with a byte-order mark");
            }
            return bytes;
        }
        findings.obstruct("is in " + charset);
        return ReaderInputStream.builder()
                .setReader(new InputStreamReader(bytes, charset.newDecoder()))
                .setCharset(StandardCharsets.UTF_8)
                .get();
    }

    private static InputStream unpacked(InputStream raw, ReadFindings findings) throws IOException {
        InputStream bytes = new BufferedInputStream(raw);
        if (head(bytes).startsWith("1f8b")) {
            findings.markCompressed();
            bytes = new BufferedInputStream(new GZIPInputStream(bytes, GZIP_BUFFER));
        }
        if (head(bytes).matches("504b0304|28b52ffd|fd377a58|d0cf11e0|1f8b.*|425a683.")) {
            throw MalformedInput.input(1, "this is a workbook or an archive, not text; only gzip is unpacked");
        }
        return bytes;
    }

    /** The first four bytes, in hex. */
    private static String head(InputStream bytes) throws IOException {
        bytes.mark(4);
        String head = HexFormat.of().formatHex(bytes.readNBytes(4));
        bytes.reset();
        return head;
    }
}
