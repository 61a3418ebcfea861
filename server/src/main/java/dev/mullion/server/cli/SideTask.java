package dev.mullion.server.cli;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Work on a thread of its own. Closing waits for it, so that nothing it uses is closed under it. */
final class SideTask implements AutoCloseable {
    private final FutureTask<?> task;
    private final Thread thread;

    private SideTask(String name, Callable<?> work) {
        task = new FutureTask<>(work);
        thread = new Thread(task, name);
    }

    static SideTask start(String name, Callable<?> work) {
        SideTask side = new SideTask(name, work);
        side.thread.start();
        return side;
    }

    /** Waits for its end, and throws if it failed. */
    void await() throws ExecutionException, InterruptedException {
        try {
            task.get();
        } catch (ExecutionException failed) {
            Throwables.throwIfUnchecked(Objects.requireNonNull(failed.getCause()));
            throw failed;
        }
    }

    @Override
    public void close() {
        Uninterruptibles.joinUninterruptibly(thread);
    }
}
