package dev.mullion.connectors.file.format;

import com.google.common.base.Utf8;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** The lines of a text, ended by LF, CRLF or CR, as ranges of a buffer. Each is well-formed UTF-8. */
final class Lines {
    private final InputStream text;
    private final ReadFindings findings;
    private byte[] buffer = new byte[1 << 17];
    private int filled;
    private boolean exhausted;
    private int start;
    private int end;
    private int next;
    private long number;
    private int usualEnding;

    Lines(InputStream text, ReadFindings findings) {
        this.text = text;
        this.findings = findings;
    }

    /** Moves to the next line; false when there is none. */
    boolean next() throws IOException {
        start = next;
        return extend();
    }

    /** Adds the next line to the current one, with the line end between them. This may move {@link #start}. */
    boolean extend() throws IOException {
        int at = ByteSearch.lineEnd(buffer, next, filled);
        // A CR at the buffer's end may be half of a CRLF.
        while (at >= filled - 1 && !exhausted) {
            at -= fill();
            at = ByteSearch.lineEnd(buffer, at, filled);
        }
        if (next == filled) {
            return false;
        }
        number++;
        int firstWide = ByteSearch.nonAscii(buffer, next, at);
        end = at;
        next = at == filled ? at : at + endingAt(at);
        if (firstWide < end && !Utf8.isWellFormed(buffer, firstWide, end - firstWide)) {
            throw MalformedInput.input(number, "the text is not UTF-8; " + Utf8Text.MISENCODED);
        }
        if (end - start > ReadFindings.PORTABLE_RECORD_BYTES) {
            findings.obstruct("has a very long record");
            checkLength(end);
        }
        return true;
    }

    byte[] bytes() {
        return buffer;
    }

    int start() {
        return start;
    }

    int end() {
        return end;
    }

    long number() {
        return number;
    }

    String text() {
        return new String(buffer, start, end - start, StandardCharsets.UTF_8);
    }

    boolean isBlank() {
        for (int at = start; at < end; at++) {
            if (buffer[at] != ' ' && buffer[at] != '\t') {
                return false;
            }
        }
        return true;
    }

    private int endingAt(int at) {
        int length = buffer[at] == '\r' && at + 1 < filled && buffer[at + 1] == '\n' ? 2 : 1;
        if (usualEnding == 0) {
            usualEnding = length;
        }
        if (length != usualEnding || buffer[at + length - 1] == '\r') {
            findings.obstruct("has mixed or CR line ends");
        }
        return length;
    }

    /** Reads more, and says how far that moved the bytes toward the buffer's start. */
    private int fill() throws IOException {
        checkLength(filled - 1);
        int shift = start;
        if (shift > 0) {
            System.arraycopy(buffer, shift, buffer, 0, filled - shift);
        } else if (filled == buffer.length) {
            buffer = Arrays.copyOf(buffer, Math.min(filled * 2, RecordReader.MAX_RECORD_BYTES + 4));
        }
        start = 0;
        next -= shift;
        filled -= shift;
        int count = text.read(buffer, filled, buffer.length - filled);
        exhausted = count < 0;
        filled += Math.max(0, count);
        return shift;
    }

    private void checkLength(int to) {
        if (to - start > RecordReader.MAX_RECORD_BYTES) {
            throw MalformedInput.tooLong(to == end ? number : number + 1);
        }
    }
}
