package dev.mullion.integration.analyst;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Judges a query that was drawn by chance, which either system may refuse. */
final class Verdicts {
    private static final int SECONDS = 10;

    private Verdicts() {}

    /**
     * Notes an internal error or a different answer among the faults. Only a query that Mullion takes is sent to the oracle.
     *
     * @param decided whether the query has only one right answer
     * @return whether both answered
     */
    static boolean agree(String query, Connection ours, Connection oracle, boolean decided, List<String> faults) {
        Optional<Reply> expected = Optional.empty();
        try {
            Reply.of(ours, query, SECONDS);
            expected = answer(oracle, query);
            if (expected.isPresent() && decided) {
                Reply.of(ours, query, SECONDS, expected.get().types())
                        .difference(expected.get(), false)
                        .ifPresent(difference -> faults.add(query + ": " + difference));
            }
        } catch (SQLException refused) {
            String reason = refused.getMessage().replaceFirst("(?s).*Remote driver error: ", "");
            if (!reason.matches("(?s)\\[(?!INTERNAL|SOURCE_).*")) {
                faults.add(query + ": " + reason);
            }
        }
        return expected.isPresent();
    }

    /** The oracle may meet an error in a value that Mullion has no need to compute. */
    private static Optional<Reply> answer(Connection oracle, String query) {
        try {
            return Optional.of(Reply.of(oracle, query, SECONDS));
        } catch (SQLException refused) {
            return Optional.empty();
        }
    }
}
