package dev.mullion.server.postgres.wire;

import java.nio.ByteBuffer;
import java.util.Optional;

/** Cuts the bytes that arrive into messages. It holds only what has come, whatever length a message claims. */
public final class MessageReader {
    private static final int USUAL_BYTES = 2_048;

    /** What has come and has not been taken lies between its position and its limit. */
    private ByteBuffer pending = ByteBuffer.allocate(USUAL_BYTES).limit(0);

    /**
     * The next message, if all of it has come.
     *
     * @param typed false at the start of a connection
     * @param longest in bytes
     */
    public Optional<Message> next(boolean typed, int longest) {
        int lead = typed ? 1 : 0;
        if (pending.remaining() < lead + Integer.BYTES) {
            return Optional.empty();
        }
        int length = pending.getInt(pending.position() + lead);
        if (length < Integer.BYTES || length > longest) {
            throw WireError.violation("a message claims " + Integer.toUnsignedString(length)
                    + " bytes, and may have from 4 to " + longest);
        }
        if (pending.remaining() < lead + length) {
            return Optional.empty();
        }
        char type = typed ? (char) Byte.toUnsignedInt(pending.get()) : Message.STARTUP;
        byte[] body = new byte[pending.getInt() - Integer.BYTES];
        pending.get(body);
        return Optional.of(new Message(type, ByteBuffer.wrap(body)));
    }

    /** How many bytes wait. */
    public int waiting() {
        return pending.remaining();
    }

    /** The buffer to append to, past its limit, where there is room for at least so many bytes. */
    public ByteBuffer room(int bytes) {
        int needed = pending.remaining() + bytes;
        if (needed > pending.capacity() || (!pending.hasRemaining() && pending.capacity() > USUAL_BYTES)) {
            pending = ByteBuffer.allocate(Math.max(USUAL_BYTES, needed + pending.remaining()))
                    .put(pending)
                    .flip();
        } else if (pending.position() > 0) {
            pending.compact().flip();
        }
        return pending;
    }
}
