package dev.mullion.engine.error;

import com.google.common.base.Strings;
import dev.mullion.plan.Each;
import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds the name that a mistyped one was meant to be. */
public final class Suggestions {
    private Suggestions() {}

    /** {@code "; did you mean price?"} to end a message with, or nothing when no candidate is close. */
    public static String didYouMean(String typed, Collection<String> candidates) {
        String wanted = typed.toLowerCase(Locale.ROOT);
        LevenshteinDistance distance = new LevenshteinDistance(Math.min(3, Math.max(1, (wanted.length() + 2) / 3)));
        String best = null;
        int least = Integer.MAX_VALUE;
        for (String candidate : candidates) {
            int edits = distance.apply(wanted, candidate.toLowerCase(Locale.ROOT));
            if (edits >= 0 && edits < least) {
                best = candidate;
                least = edits;
            }
        }
        return best == null ? "" : "; did you mean " + best + "?";
    }

    /** As {@link #didYouMean}, but with none close it lists them all: {@code "; the units are day, hour"}. */
    public static String didYouMeanOrList(String typed, Collection<String> candidates, String plural) {
        String close = didYouMean(typed, candidates);
        return close.isEmpty() ? "; the " + plural + " are " + String.join(", ", candidates) : close;
    }

    /** A candidate that differs by one letter added, lost or changed, by two swapped, or only in case. */
    public static Optional<String> oneSlipFrom(String typed, Collection<String> candidates) {
        String wanted = typed.toLowerCase(Locale.ROOT);
        return Each.first(candidates, candidate -> isOneSlip(wanted, candidate.toLowerCase(Locale.ROOT)));
    }

    private static boolean isOneSlip(String one, String other) {
        int at = Strings.commonPrefix(one, other).length();
        return new LevenshteinDistance(1).apply(one, other) >= 0
                || (at + 1 < one.length()
                        && other.equals(
                                one.substring(0, at) + one.charAt(at + 1) + one.charAt(at) + one.substring(at + 2)));
    }
}
