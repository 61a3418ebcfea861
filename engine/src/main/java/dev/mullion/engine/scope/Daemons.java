package dev.mullion.engine.scope;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Threads that do not keep the process alive. Each is named for its job. */
public final class Daemons {
    private Daemons() {}

    public static ThreadFactory named(String job) {
        return new ThreadFactoryBuilder()
                .setNameFormat("mullion-" + job + "-%d")
                .setDaemon(true)
                .build();
    }

    /** As many as there is work for. One that has been idle for ten seconds ends. */
    public static ExecutorService pool(String job) {
        return new ThreadPoolExecutor(0, Integer.MAX_VALUE, 10, TimeUnit.SECONDS, new SynchronousQueue<>(), named(job));
    }
}
