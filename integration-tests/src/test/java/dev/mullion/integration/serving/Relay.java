package dev.mullion.integration.serving;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/** A network in front of one of the tests' servers, which can be made to fail. */
public final class Relay implements AutoCloseable {
    private final ServerSocket door = new ServerSocket(0, 50, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
    private volatile URI target;
    private final String url;
    private final Set<Socket> open = ConcurrentHashMap.newKeySet();
    private final Set<Socket> silenced = ConcurrentHashMap.newKeySet();
    private final AtomicInteger replies = new AtomicInteger();
    private final AtomicInteger lost = new AtomicInteger();
    private volatile int losePeriod;

    /** Takes an HTTP or a JDBC URL. */
    public Relay(String url) throws IOException {
        this.url = url;
        this.target = URI.create(url.replaceFirst("^jdbc:", ""));
        Future<?> unused = Sql.start(this::accept);
    }

    /** The same URL, by way of this. */
    public String url() {
        return url.replace(target.getRawAuthority(), "127.0.0.1:" + door.getLocalPort());
    }

    /** Passes later connections to another server. */
    void turnTo(String other) {
        target = URI.create(other.replaceFirst("^jdbc:", ""));
    }

    /** Closes the sockets that are open now. */
    public void cut() throws IOException {
        for (Socket socket : open) {
            socket.close();
        }
    }

    /** The sockets that are open now stay so, and carry nothing more. */
    void silence() {
        silenced.addAll(open);
    }

    /** Of so many replies, one is not passed on and its socket is closed. */
    void loseOneReplyIn(int period) {
        losePeriod = period;
    }

    int lost() {
        return lost.get();
    }

    private Object accept() throws IOException {
        while (true) {
            Socket client = door.accept();
            Socket server = new Socket(target.getHost(), target.getPort());
            open.addAll(List.of(client, server));
            AtomicInteger unanswered = new AtomicInteger();
            Future<?> unusedUp = Sql.start(() -> pass(client, server, () -> unanswered.incrementAndGet() > 0));
            Future<?> unusedDown =
                    Sql.start(() -> pass(server, client, () -> unanswered.getAndSet(0) == 0 || keepsReply()));
        }
    }

    private boolean keepsReply() {
        boolean lose = losePeriod > 0 && replies.incrementAndGet() % losePeriod == 0;
        lost.addAndGet(lose ? 1 : 0);
        return !lose;
    }

    private Object pass(Socket from, Socket to, BooleanSupplier goOn) throws IOException {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            InputStream input = from.getInputStream();
            byte[] buffer = new byte[1 << 16];
            for (int count = input.read(buffer); count >= 0 && goOn.getAsBoolean(); count = input.read(buffer)) {
                if (!silenced.contains(from)) {
                    to.getOutputStream().write(buffer, 0, count);
                }
            }
            return open.remove(from);
        }
    }

    @Override
    public void close() throws IOException {
        door.close();
        cut();
    }
}
