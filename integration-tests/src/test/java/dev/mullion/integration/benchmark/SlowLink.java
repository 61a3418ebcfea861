package dev.mullion.integration.benchmark;

import dev.mullion.integration.serving.Sql;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** A network of some delay and speed between Mullion and its sources, made of relays on loopback. All of them share its speed. */
final class SlowLink {
    private static final int CHUNK_BYTES = 32 << 10;

    /** What may be under way on one connection: more than either link holds, as with a tuned TCP window. */
    private static final int WINDOW_CHUNKS = 16;

    private final long oneWayNanos;
    private final double nanosPerByte;

    /** For each direction, when it has sent all that it has been given. */
    private final List<AtomicLong> free = List.of(new AtomicLong(System.nanoTime()), new AtomicLong(System.nanoTime()));

    /** An empty one is the end. */
    private record Chunk(ByteBuffer bytes, long due) {}

    SlowLink(Duration roundTrip, double megabits) {
        oneWayNanos = roundTrip.toNanos() / 2;
        nanosPerByte = 8e3 / megabits;
    }

    /** The same URL, by way of this link. */
    String to(String url) {
        URI target = URI.create(url.replaceFirst("^jdbc:", ""));
        try {
            ServerSocket door = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
            Future<?> unused = Sql.start(() -> accept(door, target));
            return url.replace(target.getHost() + ":" + target.getPort(), "127.0.0.1:" + door.getLocalPort());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private Object accept(ServerSocket door, URI target) throws IOException {
        while (true) {
            Socket client = door.accept();
            Socket server = new Socket(target.getHost(), target.getPort());
            carry(client, server, free.get(0));
            carry(server, client, free.get(1));
        }
    }

    private void carry(Socket from, Socket to, AtomicLong direction) throws IOException {
        to.setTcpNoDelay(true);
        BlockingQueue<Chunk> underWay = new ArrayBlockingQueue<>(WINDOW_CHUNKS);
        Future<?> receiving = Sql.start(() -> {
            try {
                byte[] buffer = new byte[CHUNK_BYTES];
                for (int count = from.getInputStream().read(buffer);
                        count >= 0;
                        count = from.getInputStream().read(buffer)) {
                    long sending = (long) (count * nanosPerByte);
                    long sent = direction.updateAndGet(busy -> Math.max(busy, System.nanoTime()) + sending);
                    underWay.put(new Chunk(ByteBuffer.wrap(Arrays.copyOf(buffer, count)), sent + oneWayNanos));
                }
                return from;
            } finally {
                underWay.put(new Chunk(ByteBuffer.allocate(0), 0));
            }
        });
        Future<?> unused = Sql.start(() -> {
            try (from;
                    to) {
                for (Chunk chunk = underWay.take(); chunk.bytes().hasRemaining(); chunk = underWay.take()) {

                    while (chunk.due() > System.nanoTime()) {
                        LockSupport.parkNanos(chunk.due() - System.nanoTime());
                    }
                    to.getOutputStream().write(chunk.bytes().array());
                }
                return to;
            } finally {
                receiving.cancel(true);
                underWay.clear();
            }
        });
    }
}
