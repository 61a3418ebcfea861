package dev.mullion.engine.plan.physical;

import java.util.Locale;

/**
 * What one operator is expected to cost.
 *
 * @param steps about how many times it handles a row or a pair of rows; infinite if it never ends
 */
public record Charge(Cost cost, double steps) {
    /** How an operator's work grows. */
    public enum Cost {
        LINEAR("O(1) a row"),
        SORTING("O(log n) a row"),
        /** A window that computes each frame afresh. */
        RECOMPUTING("O(frame) a row"),
        /** A join that looks at every pair of rows, or finds many. */
        PAIRING("O(n) a row");

        private final String text;

        Cost(String text) {
            this.text = text;
        }

        public String text() {
            return text;
        }
    }

    /** Such as {@code O(log n) a row, ~2.1e7 steps}. */
    public String text() {
        return cost.text() + ", " + (Double.isInfinite(steps) ? "without end" : "~" + number(steps) + " steps");
    }

    static String number(double count) {
        return count < 1e6
                ? Long.toString(Math.round(count))
                : String.format(Locale.ROOT, "%.1e", count).replaceFirst("(\\.0)?e\\+0?", "e");
    }
}
