package dev.mullion.dialects.mysql;

import dev.mullion.dialects.capability.Fault;
import dev.mullion.dialects.standard.CheckedReads;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Makes MySQL fail where it would give NULL or the nearest value. A SELECT cannot signal, but an integer overflow is
 * always an error, and its message repeats the expression, with any words put there.
 */
final class MySqlErrors {
    static final int TOO_MANY_ROWS = 1242;
    static final int WRONG_VALUE = 1411;
    static final int OUT_OF_RANGE = 1690;

    private static final Pattern RAISED = Pattern.compile("^[^']*'\\(?" + Long.MAX_VALUE
            + " \\+ \\(?(?:<cache>\\()?\\w*length\\((?:_\\w+)?'([A-Z_]+): ((?:[^'\\\\]|\\\\.)*)");
    private static final Pattern MISFIT =
            Pattern.compile("'" + CheckedReads.MARK + "(.*)' for function", Pattern.DOTALL);

    private MySqlErrors() {}

    /**
     * An integer expression that fails where the condition holds, and is positive where it is false. The condition is
     * part of it because the server may compute a branch of a CASE that is not taken, if others hold an aggregate.
     */
    static String failIf(String condition, Fault fault, String detail) {
        return "(" + Long.MAX_VALUE + " + LENGTH(" + MySql.string(fault + ": " + detail) + ") * (" + condition + "))";
    }

    /** The value, or an error where the condition holds; NULL where the condition is. */
    static String unless(String condition, Fault fault, String detail, String value) {
        return "CASE WHEN " + failIf(condition, fault, detail) + " > 0 THEN " + value + " END";
    }

    /** An integer expression that fails with a value in its message. Only MySQL 8 has a function that repeats one. */
    static String raiseWithValue(String before, String reference, String after) {
        return "LENGTH(UUID_TO_BIN(CONCAT(" + MySql.string(before + "'") + ", " + reference + ", "
                + MySql.string("'" + after) + ")))";
    }

    static Optional<Fault.Found> fault(int vendorCode, String message) {
        Matcher misfit = MISFIT.matcher(message);
        if (vendorCode == WRONG_VALUE && misfit.find()) {
            return Optional.of(new Fault.Found(Fault.MISFIT, misfit.group(1)));
        }
        if (vendorCode == TOO_MANY_ROWS) {
            return Optional.of(new Fault.Found(Fault.TOO_MANY_ROWS, message));
        }
        if (vendorCode != OUT_OF_RANGE) {
            return Optional.empty();
        }
        Matcher raised = RAISED.matcher(message);
        Optional<Fault> fault = raised.find()
                ? Stream.of(Fault.values())
                        .filter(each -> each.name().equals(raised.group(1)))
                        .findFirst()
                : Optional.empty();
        return Optional.of(fault.map(found -> new Fault.Found(found, raised.group(2)))
                .orElseGet(() -> new Fault.Found(Fault.OVERFLOW, "a result does not fit its type")));
    }
}
