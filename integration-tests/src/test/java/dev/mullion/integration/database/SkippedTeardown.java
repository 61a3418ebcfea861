package dev.mullion.integration.database;

import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.LifecycleMethodExecutionExceptionHandler;
import org.opentest4j.TestAbortedException;

/**
 * Keeps a skipped test skipped. JUnit runs a teardown even when a missing server has cut the set-up short, and the
 * teardown then meets fields that were never set. JUnit applies this to all tests, so none needs a check for null.
 */
public final class SkippedTeardown implements LifecycleMethodExecutionExceptionHandler {
    @Override
    public void handleAfterEachMethodExecutionException(ExtensionContext context, Throwable failure) throws Throwable {
        rethrowUnlessSkipped(context, failure);
    }

    @Override
    public void handleAfterAllMethodExecutionException(ExtensionContext context, Throwable failure) throws Throwable {
        rethrowUnlessSkipped(context, failure);
    }

    private static void rethrowUnlessSkipped(ExtensionContext context, Throwable failure) throws Throwable {
        boolean skipped = context.getExecutionException().orElse(null) instanceof TestAbortedException;
        if (!(skipped && failure instanceof NullPointerException)) {
            throw failure;
        }
    }
}
