package dev.mullion.server.postgres;

import com.google.common.base.Ticker;
import dev.mullion.engine.error.MullionException;
import dev.mullion.server.postgres.wire.Message;
import dev.mullion.server.postgres.wire.MessageReader;
import dev.mullion.server.postgres.wire.Output;
import dev.mullion.server.postgres.wire.Replies;
import dev.mullion.server.postgres.wire.WireError;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;
import org.eclipse.jetty.io.AbstractConnection;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.io.ssl.SslConnection;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.util.Blocker;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One client's socket. It has a thread only while it has messages to answer. That thread blocks when it writes, so a client
 * that reads slowly slows its own query down.
 */
final class ClientSocket extends AbstractConnection implements Connection.UpgradeTo {
    private static final Logger LOG = LoggerFactory.getLogger(ClientSocket.class);
    private static final int LONGEST_BEFORE_LOGIN = 10_000;
    private static final int LONGEST = 16 << 20;
    private static final int READ_BYTES = 1_024;
    private static final int WRITE_BYTES = 64 << 10;

    private final PostgresProtocol protocol;
    private final Connector connector;
    private final Handshake handshake;
    private final AtomicBoolean attended = new AtomicBoolean();

    /** Guards the reader, the output and the end point. The answering thread lets go of it while it waits for the engine. */
    private final ReentrantLock io = new ReentrantLock();

    private final MessageReader reader = new MessageReader();
    private final Replies replies = new Replies(new Output());
    private final BriefWait pause = new BriefWait(Ticker.systemTicker());
    private volatile @Nullable Conversation backend;
    private volatile @Nullable WireError farewell;
    private volatile boolean waiting;
    private volatile boolean writing;
    private volatile boolean replaced;

    /** The client is gone. */
    static final class Lost extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Lost(IOException cause) {
            super(cause);
        }
    }

    ClientSocket(PostgresProtocol protocol, Connector connector, EndPoint endPoint) {
        super(endPoint, connector.getExecutor());
        this.protocol = protocol;
        this.connector = connector;
        this.handshake = new Handshake(protocol, this);
    }

    @Override
    public void onUpgradeTo(ByteBuffer first) {
        BufferUtil.append(reader.room(first.remaining()), first);
    }

    @Override
    public void onOpen() {
        super.onOpen();
        protocol.sockets().add(this);
        getExecutor().execute(this::onFillable);
    }

    @Override
    public void onClose(@Nullable Throwable cause) {
        super.onClose(cause);
        protocol.sockets().remove(this);
        Conversation current = backend;
        if (current != null) {
            // Cancelling may block on a source, and this may be the selector's thread.
            protocol.clients().closeSoon(current.client());
        }
    }

    /** An idle connection is ended by the client layer, so this is only about a client that has stopped reading. */
    @Override
    public boolean onIdleExpired(TimeoutException timeout) {
        return writing;
    }

    @Override
    public void onFillable() {
        io.lock();
        try {
            pause.woken();
            while (getEndPoint().isOpen() && !replaced) {
                Conversation current = backend;
                Optional<Message> message = current == null
                        ? reader.next(handshake.hasBegun(), LONGEST_BEFORE_LOGIN)
                        : reader.next(true, LONGEST);
                if (message.isPresent()) {
                    answer(message.get(), current);
                } else if (!fill() && (current == null || !pause.until(this::fill))) {
                    replies.out().shrink();
                    fillInterested();
                    return;
                }
            }
        } catch (Lost lost) {
            getEndPoint().close(lost);
        } catch (RuntimeException | Error failure) {
            end(failure);
        } finally {
            io.unlock();
        }
    }

    Replies replies() {
        return replies;
    }

    InetAddress address() {
        return ((InetSocketAddress) getEndPoint().getRemoteSocketAddress()).getAddress();
    }

    void flush() {
        ByteBuffer bytes = replies.out().take();
        writing = true;
        try {
            if (bytes.hasRemaining() && !getEndPoint().flush(bytes)) {
                try (Blocker.Callback written = Blocker.callback()) {
                    getEndPoint().write(written, bytes);
                    written.block();
                }
            }
        } catch (IOException gone) {
            throw new Lost(gone);
        } finally {
            writing = false;
        }
    }

    void flushIfFull() {
        if (replies.out().size() >= WRITE_BYTES) {
            flush();
        }
    }

    /** Does work that may take long. Meanwhile what has been written is sent, and the client's leaving is noticed. */
    <T extends @Nullable Object> T waitFor(Supplier<T> work) {
        waiting = true;
        io.unlock();
        try {
            return work.get();
        } finally {
            io.lock();
            waiting = false;
        }
    }

    /** Agrees to TLS, inside which the connection then begins anew. */
    void startTls(SslContextFactory.Server keys) {
        if (reader.waiting() > 0) {
            throw WireError.violation("data came in the clear after the request for TLS");
        }
        replies.out().answer('S');
        flush();
        SSLEngine engine = keys.newSSLEngine();
        engine.setUseClientMode(false);
        SslConnection secure =
                new SslConnection(connector.getByteBufferPool(), getExecutor(), keys, getEndPoint(), engine);
        secure.setRenegotiationAllowed(false);
        secure.getSslEndPoint().setConnection(new ClientSocket(protocol, connector, secure.getSslEndPoint()));
        replaced = true;
        getEndPoint().upgrade(secure);
    }

    void serve(Conversation loggedIn) {
        backend = loggedIn;
        getEndPoint().setIdleTimeout(protocol.idleTimeout().toMillis());
        if (!getEndPoint().isOpen()) {
            loggedIn.client().close();
        }
    }

    /** Ends the connection soon, from any thread, and tells the client why if it still listens. */
    void dismiss(WireError why) {
        farewell = why;
    }

    /** Called every so often, on a thread that must not block. */
    void watch() {
        if (backend == null
                && System.currentTimeMillis() - getCreatedTimeStamp() > PostgresProtocol.LOGIN_TIME.toMillis()) {
            dismiss(WireError.fatal(
                    "57014", "the login took more than " + PostgresProtocol.LOGIN_TIME.toSeconds() + " s"));
        }
        if (farewell != null && writing) {
            getEndPoint().close();
        } else if ((waiting || farewell != null) && attended.compareAndSet(false, true)) {
            protocol.clients().workers().execute(this::attend);
        }
    }

    private void attend() {
        if (io.tryLock()) {
            try {
                WireError why = farewell;
                if (why != null) {
                    end(why);
                } else if (waiting) {
                    flush();
                    while (reader.waiting() < WRITE_BYTES && fill()) {
                        // What the client has sent ahead stands before the end of its stream.
                    }
                }
            } catch (Lost lost) {
                getEndPoint().close(lost);
            } finally {
                io.unlock();
            }
        }
        attended.set(false);
    }

    private void answer(Message message, @Nullable Conversation current) {
        WireError why = farewell;
        if (why != null) {
            throw why;
        }
        if (current == null) {
            handshake.take(message);
        } else {
            current.take(message);
        }
    }

    /** Reads what has come, and tells whether there was anything. */
    private boolean fill() {
        try {
            int count = getEndPoint().fill(reader.room(READ_BYTES));
            if (count < 0) {
                throw new EOFException();
            }
            return count > 0;
        } catch (IOException gone) {
            throw new Lost(gone);
        }
    }

    private void end(Throwable failure) {
        if (!(failure instanceof WireError || failure instanceof MullionException)) {
            LOG.warn("A connection of PostgreSQL's protocol failed", failure);
        }
        replies.error(failure, true, _position -> 0);
        try {
            getEndPoint().flush(replies.out().take());
        } catch (IOException gone) {
            LOG.debug("A client left before its last message", gone);
        }
        getEndPoint().close();
    }
}
