package dev.mullion.dialects.trino;

import dev.mullion.dialects.capability.Fault;
import dev.mullion.dialects.mysql.MySqlRelay;
import dev.mullion.dialects.postgresql.PostgreSqlRelay;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes Trino fail where it would give NaN or an infinity, and reads its errors. */
final class TrinoErrors {
    private static final String MARK = "mullion ";

    private static final Pattern RAISED = Pattern.compile("(?s)" + MARK + "("
            + Stream.of(Fault.values()).map(Fault::name).collect(Collectors.joining("|")) + "): (.*)");

    private static final int GENERIC_USER_ERROR = 0;
    private static final int INVALID_FUNCTION_ARGUMENT = 7;
    private static final int DIVISION_BY_ZERO = 8;
    private static final int INVALID_CAST_ARGUMENT = 9;
    private static final int NUMERIC_VALUE_OUT_OF_RANGE = 19;
    private static final int SUBQUERY_MULTIPLE_ROWS = 28;
    private static final int JDBC_ERROR = 0x0400_0000;

    private TrinoErrors() {}

    /** An expression of any type that fails. */
    static String raise(Fault fault, String detail) {
        return "fail(" + Trino.string(MARK + fault + ": " + detail) + ")";
    }

    /** As {@link #raise}, with the detail computed. */
    static String raiseWith(Fault fault, String detail) {
        return "fail(" + Trino.string(MARK + fault + ": ") + " || " + detail + ")";
    }

    static Optional<Fault.Found> fault(int vendorCode, String message) {
        String detail = message.replaceFirst("^Query failed \\(#\\w+\\): ", "");
        return switch (vendorCode) {
            case GENERIC_USER_ERROR -> raised(detail);
            case INVALID_FUNCTION_ARGUMENT -> Optional.of(new Fault.Found(Fault.INVALID_VALUE, detail));
            case DIVISION_BY_ZERO -> Optional.of(new Fault.Found(Fault.DIVISION_BY_ZERO, detail));
            // It is sent no cast from text, so one can fail only for want of room.
            case INVALID_CAST_ARGUMENT, NUMERIC_VALUE_OUT_OF_RANGE ->
                Optional.of(new Fault.Found(Fault.OVERFLOW, detail));
            case SUBQUERY_MULTIPLE_ROWS -> Optional.of(new Fault.Found(Fault.TOO_MANY_ROWS, detail));
            case JDBC_ERROR -> PostgreSqlRelay.fault(detail).or(() -> MySqlRelay.fault(detail));
            default -> Optional.empty();
        };
    }

    private static Optional<Fault.Found> raised(String detail) {
        Matcher ours = RAISED.matcher(detail);
        return ours.matches()
                ? Optional.of(new Fault.Found(Fault.valueOf(ours.group(1)), ours.group(2)))
                : Optional.empty();
    }
}
