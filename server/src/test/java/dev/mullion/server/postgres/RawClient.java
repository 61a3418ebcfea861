package dev.mullion.server.postgres;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import dev.mullion.server.postgres.wire.Message;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;

/** Speaks the protocol a message at a time. A reply is shown as its type, and what matters of it after a colon. */
final class RawClient implements AutoCloseable {
    static final int VERSION = 3 << 16;

    private final Socket socket;
    private final DataInputStream in;

    RawClient(int port) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setSoTimeout(60_000);
        socket.setTcpNoDelay(true);
        in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    }

    static RawClient ready(int port) throws IOException {
        RawClient client = new RawClient(port);
        client.send(Message.STARTUP, VERSION, "user", "anyone", "").replies();
        return client;
    }

    /** A field is text, a number of its own width, one letter, or bytes as they are. */
    static byte[] message(char type, Object... fields) {
        ByteArrayDataOutput body = ByteStreams.newDataOutput();
        for (Object field : fields) {
            if (field instanceof Integer number) {
                body.writeInt(number);
            } else if (field instanceof Short number) {
                body.writeShort(number);
            } else if (field instanceof Character letter) {
                body.write(letter);
            } else {
                body.write(field instanceof byte[] bytes ? bytes : (field + "\0").getBytes(StandardCharsets.UTF_8));
            }
        }
        byte[] bytes = body.toByteArray();
        return Bytes.concat(
                type == Message.STARTUP ? new byte[0] : new byte[] {(byte) type},
                Ints.toByteArray(bytes.length + 4),
                bytes);
    }

    RawClient send(char type, Object... fields) throws IOException {
        return write(message(type, fields));
    }

    RawClient write(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
        return this;
    }

    int letter() throws IOException {
        return in.read();
    }

    String query(String text) throws IOException {
        return send('Q', text).replies();
    }

    /** Up to a ReadyForQuery, or the end of the connection. */
    String replies() throws IOException {
        StringJoiner replies = new StringJoiner(" ");
        for (int type = in.read(); type >= 0; type = type == 'Z' ? -1 : in.read()) {
            replies.add((char) type
                    + shown(new Message((char) type, ByteBuffer.wrap(in.readNBytes(in.readInt() - 4)))));
        }
        return replies.toString();
    }

    /** Stops sending, and gives all that the server says until it closes its end. */
    String rest() throws IOException {
        socket.shutdownOutput();
        return new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
    }

    private static String shown(Message reply) {
        return switch (reply.type()) {
            case 'Z' -> ":" + reply.letter();
            case 'C' -> ":" + reply.text();
            case 'S' -> ":" + reply.text() + "=" + reply.text();
            case 'R', 'v' -> ":" + reply.number();
            case 't' -> ":" + reply.list(reply::number);
            case 'D' ->
                ":"
                        + String.join(
                                ",",
                                reply.list(
                                        () -> reply.value().map(Message::utf8).orElse("NULL")));
            case 'E', 'N' -> {
                Map<Character, String> fields = new HashMap<>();
                for (char key = reply.letter(); key != 0; key = reply.letter()) {
                    fields.put(key, reply.text());
                }
                yield ":" + fields.get('C') + (fields.containsKey('P') ? "@" + fields.get('P') : "")
                        + (fields.get('S').equals("FATAL") ? "!" : "");
            }
            default -> "";
        };
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
