package dev.mullion.connectors.file.format;

import dev.mullion.connectors.file.format.Cell.Token;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A short cut for the commonest JSON line: an object of scalars with no escape and no exponent. It copies nothing,
 * which is what makes a pass over a whole file cheap. It declines every other line, valid or not, and leaves it to
 * Jackson.
 */
final class FlatObject {
    private static final int DECLINED = -1;
    private static final int LONGEST_NUMBER = 100;
    private static final byte[] TRUE = "true".getBytes(StandardCharsets.UTF_8);
    private static final byte[] FALSE = "false".getBytes(StandardCharsets.UTF_8);
    private static final byte[] NULL = "null".getBytes(StandardCharsets.UTF_8);

    /** The name last seen at each place in a record, since the next record most likely has it there too. */
    private final @Nullable Key[] keys = new Key[RecordReader.MAX_FIELDS + 1];

    /** A name as it is written, from its opening quote through the colon. */
    private static final class Key {
        final byte[] bytes;
        final String name;
        final long firstWord;
        final long mask;

        Key(byte[] bytes) {
            this.bytes = bytes;
            name = new String(bytes, 1, bytes.length - 3, StandardCharsets.UTF_8);
            firstWord = ByteSearch.word(Arrays.copyOf(bytes, Long.BYTES), 0);
            mask = bytes.length >= Long.BYTES ? -1 : (1L << (Byte.SIZE * bytes.length)) - 1;
        }

        boolean standsAt(byte[] line, int at, int end) {
            int length = bytes.length;
            return at + length < end
                    && at + Long.BYTES <= line.length
                    && (ByteSearch.word(line, at) & mask) == firstWord
                    && (length <= Long.BYTES
                            || Arrays.equals(bytes, Long.BYTES, length, line, at + Long.BYTES, at + length));
        }
    }

    boolean read(byte[] line, int start, int end, Row row) {
        // With a brace at the end, no scan below can run past it.
        if (line[start] != '{' || line[end - 1] != '}') {
            return false;
        }
        int at = start;
        do {
            at = field(line, afterSpaces(line, at + 1), end, row);
            if (at == DECLINED) {
                return false;
            }
        } while (line[at] == ',');
        return at == end - 1;
    }

    private int field(byte[] line, int start, int end, Row row) {
        Key key = keys[row.size()];
        if (key == null || !key.standsAt(line, start, end)) {
            int nameEnd = line[start] == '"' ? closingQuote(line, start + 1, end) : DECLINED;
            if (nameEnd == DECLINED || line[nameEnd + 1] != ':') {
                return DECLINED;
            }
            key = new Key(Arrays.copyOfRange(line, start, nameEnd + 2));
            keys[row.size()] = key;
        }
        String name = key.name;
        int from = afterSpaces(line, start + key.bytes.length);
        byte first = line[from];
        if (first == '"') {
            int to = closingQuote(line, from + 1, end);
            row.add().set(name, Token.STRING, line, from + 1, to);
            return to == DECLINED ? DECLINED : to + 1;
        }
        boolean number = first <= '9';
        int to = number
                ? numberEnd(line, from)
                : wordEnd(line, from, end, first == 't' ? TRUE : first == 'f' ? FALSE : NULL);
        row.add().set(name, number ? Token.NUMBER : first == 'n' ? Token.NULL : Token.BOOLEAN, line, from, to);
        return to;
    }

    private static int closingQuote(byte[] line, int from, int end) {
        int at = ByteSearch.stringBreak(line, from, end);
        return at < end && line[at] == '"' ? at : DECLINED;
    }

    private static int numberEnd(byte[] line, int from) {
        int first = line[from] == '-' ? from + 1 : from;
        int at = afterDigits(line, first);
        if (at == first || (line[first] == '0' && at > first + 1)) {
            return DECLINED;
        }
        int to = line[at] == '.' ? afterDigits(line, at + 1) : at;
        return to == at + 1 || to - from > LONGEST_NUMBER ? DECLINED : to;
    }

    private static int wordEnd(byte[] line, int from, int end, byte[] word) {
        if (from + word.length >= end) {
            return DECLINED;
        }
        for (int index = 0; index < word.length; index++) {
            if (line[from + index] != word[index]) {
                return DECLINED;
            }
        }
        return from + word.length;
    }

    private static int afterDigits(byte[] line, int from) {
        int at = from;
        while (line[at] >= '0' && line[at] <= '9') {
            at++;
        }
        return at;
    }

    private static int afterSpaces(byte[] line, int from) {
        int at = from;
        while (line[at] == ' ') {
            at++;
        }
        return at;
    }
}
