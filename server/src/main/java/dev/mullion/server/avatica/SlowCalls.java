package dev.mullion.server.avatica;

import dev.mullion.server.http.Reply;
import dev.mullion.server.http.Visitor;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.util.thread.Scheduler;

/**
 * Lets a call outlast the three minutes that the driver waits for a reply. Rows can be waited for with empty frames,
 * but planning and commands have no such reply. The driver answers status 503 by sending its request again, so a call
 * that takes long gets that status, goes on, and is joined by the repeat. Thread-safe.
 */
final class SlowCalls {
    private final Set<Call> overdue = ConcurrentHashMap.newKeySet();
    private final Scheduler timer;
    private final Duration patience;
    private final AtomicBoolean earlierAlarm = new AtomicBoolean();

    private static final class Call {
        private final Visitor sender;
        private final byte[] request;
        private final CompletableFuture<Reply> reply = new CompletableFuture<>();

        Call(Visitor sender, byte[] request) {
            this.sender = sender;
            this.request = request;
        }
    }

    SlowCalls(Scheduler timer, Duration patience) {
        this.timer = timer;
        this.patience = patience;
    }

    /** Does the work on this thread, unless the request is a repeat. Either way one reply is sent, in time. */
    void answer(Visitor sender, byte[] request, Supplier<Reply> work, Consumer<Reply> send) {
        Optional<Call> earlier = overdue.stream()
                .filter(call -> Arrays.equals(call.request, request) && call.sender.isSameAs(sender))
                .findFirst();
        Call call = earlier.orElseGet(() -> new Call(sender, request));
        Wait wait = new Wait(call, send);
        keepTimerAsleep();
        Scheduler.Task alarm = timer.schedule(wait::giveUp, patience);
        CompletableFuture<?> unused = call.reply.thenAccept(reply -> {
            alarm.cancel();
            wait.deliver(reply);
        });
        if (earlier.isEmpty()) {
            call.reply.complete(work.get());
        }
    }

    /** A timer's thread is woken by each alarm that comes before all it has, so it is given an earlier one to wait for. */
    private void keepTimerAsleep() {
        if (earlierAlarm.compareAndSet(false, true)) {
            timer.schedule(() -> earlierAlarm.set(false), 1, TimeUnit.SECONDS);
        }
    }

    /** One HTTP request's wait for a call. */
    private final class Wait {
        private final Call call;
        private final Consumer<Reply> send;
        private boolean over; // guarded by this

        Wait(Call call, Consumer<Reply> send) {
            this.call = call;
            this.send = send;
        }

        synchronized void giveUp() {
            if (over) {
                return;
            }
            over = true;
            overdue.add(call);
            // The socket reads no further request while its thread is at work.
            send.accept(Reply.text(HttpStatus.SERVICE_UNAVAILABLE_503, "Still working; send the same request again.")
                    .with(HttpHeader.CONNECTION.asString(), "close"));
        }

        synchronized void deliver(Reply reply) {
            if (over) {
                // In case the client has gone.
                timer.schedule(() -> overdue.remove(call), 1, TimeUnit.MINUTES);
                return;
            }
            over = true;
            overdue.remove(call);
            send.accept(reply);
        }
    }
}
