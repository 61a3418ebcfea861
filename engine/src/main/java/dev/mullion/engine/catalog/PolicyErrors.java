package dev.mullion.engine.catalog;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import java.util.EnumSet;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the rows and columns that a policy hides out of error messages. */
public final class PolicyErrors {
    private static final Logger LOG = LoggerFactory.getLogger(PolicyErrors.class);

    /** These may quote whatever is stored. */
    private static final Set<ErrorCode> OF_STORED_DATA =
            EnumSet.of(ErrorCode.MISFIT, ErrorCode.MALFORMED_INPUT, ErrorCode.SOURCE_FAILED, ErrorCode.INTERNAL);

    /** These may quote what an expression was given. */
    private static final Set<ErrorCode> OF_VALUES =
            EnumSet.of(ErrorCode.INVALID_VALUE, ErrorCode.INVALID_ARGUMENT, ErrorCode.OVERFLOW);

    private PolicyErrors() {}

    /**
     * The failure as the user may see it. The server's log gets what is left out.
     *
     * @param policyMayFail whether it could have come from an expression of the policy, and not of the user
     */
    public static MullionException masked(MullionException failure, String table, boolean policyMayFail) {
        if (!OF_STORED_DATA.contains(failure.code()) && !(policyMayFail && OF_VALUES.contains(failure.code()))) {
            return failure;
        }
        String detail = "a query of " + table
                + " failed; the cause is in the server's log, as it could show what a policy hides";
        if (failure.isPassing()) {
            return failure.code().passing(detail);
        }
        LOG.warn("A query of {} under a policy failed: {}", table, failure.getMessage());
        return failure.code().error(detail);
    }

    /** The refusal of a table whose policy does not fit it. Only its cause, which no client is sent, says why. */
    public static MullionException denial(String table, MullionException why) {
        LOG.warn("The policy on {} does not bind: {}", table, why.detail());
        return ErrorCode.PERMISSION_DENIED.causedBy(
                why,
                "the policy on " + table + " no longer fits it, so it is denied; mullion check tells an admin why");
    }
}
