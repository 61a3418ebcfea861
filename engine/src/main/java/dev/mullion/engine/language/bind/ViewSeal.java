package dev.mullion.engine.language.bind;

import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps what a published view reads from a reader who has no grant for it. Any message from below the view could name
 * a source, a table or a value, so the reader gets only its code, and the server's log gets the rest.
 *
 * @param view the view's full name
 */
public record ViewSeal(String view) {
    private static final Logger LOG = LoggerFactory.getLogger(ViewSeal.class);

    /** Does the work, with nothing but its code left of any failure. */
    <T> T around(Supplier<T> work) {
        return MullionException.masking(work, this::masked);
    }

    /** Starts a query in a scope that drops its warnings, and masks its failure whenever that comes. */
    public BatchStream rows(QueryScope scope, Function<QueryScope, BatchStream> start) {
        return BatchStream.masked(() -> start.apply(scope.muted()), this::masked);
    }

    public MullionException planRefusal() {
        return ErrorCode.PERMISSION_DENIED.error(
                "a plan would show what " + view + " reads, which you have no grant for");
    }

    private MullionException masked(MullionException failure) {
        if (failure.code() == ErrorCode.CANCELLED) {
            return failure;
        }
        LOG.warn("A query of {} failed: {}", view, failure.getMessage());
        String detail = "a query of " + view
                + " failed; the cause is in the server's log, as it could show what the view reads";
        return failure.isPassing()
                ? failure.code().passing(detail)
                : failure.code().error(detail);
    }
}
