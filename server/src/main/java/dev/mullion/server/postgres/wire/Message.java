package dev.mullion.server.postgres.wire;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** A client's message, read from its start to its end. One that is too short or too long is a {@link WireError#violation}. */
public record Message(char type, ByteBuffer body) {
    /** The type given to the first messages of a connection, which have none. */
    public static final char STARTUP = 0;

    public char letter() {
        return (char) take(1).get();
    }

    /** A number of 16 bits with no sign. */
    public int count() {
        return Short.toUnsignedInt(take(Short.BYTES).getShort());
    }

    public int number() {
        return take(Integer.BYTES).getInt();
    }

    /** A count, and so many items. */
    public <T> List<T> list(Supplier<T> item) {
        List<T> items = new ArrayList<>();
        for (int left = count(); left > 0; left--) {
            items.add(item.get());
        }
        return items;
    }

    /** Text that a zero byte ends. */
    public String text() {
        int length = 0;
        while (length < body.remaining() && body.get(body.position() + length) != 0) {
            length++;
        }
        return utf8(take(length + 1).limit(length));
    }

    /** A length and so many bytes; empty for NULL. */
    public Optional<ByteBuffer> value() {
        int length = number();
        return length == -1 ? Optional.empty() : Optional.of(take(length));
    }

    public void end() {
        if (body.hasRemaining()) {
            throw WireError.violation("a message has bytes after its last field");
        }
    }

    public static String utf8(ByteBuffer bytes) {
        try {
            return StandardCharsets.UTF_8.newDecoder().decode(bytes).toString();
        } catch (CharacterCodingException malformed) {
            throw WireError.of("22021", "the client sent text that is not UTF-8");
        }
    }

    private ByteBuffer take(int length) {
        if (length < 0 || length > body.remaining()) {
            throw WireError.violation("a message ends inside one of its fields");
        }
        ByteBuffer field = body.slice(body.position(), length);
        body.position(body.position() + length);
        return field;
    }
}
