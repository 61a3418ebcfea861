package dev.mullion.engine.error;

import java.util.function.Supplier;

/** Learn, then try again: the one way in which a {@linkplain MullionException#isPassing passing} failure is overcome. */
public final class Attempts {
    /** Each failure teaches something, so this only bounds the work on data that keeps changing. */
    private static final int MOST = 64;

    private Attempts() {}

    /** Does work that plans anew each time, and that has no effect when it fails. */
    public static <T> T of(Supplier<T> work) {
        for (int attempt = 1; ; attempt++) {
            try {
                return work.get();
            } catch (MullionException failure) {
                if (!failure.isPassing() || attempt == MOST) {
                    throw failure;
                }
            }
        }
    }
}
