package dev.mullion.integration.differential.reference;

/**
 * A double that is right to rounding.
 *
 * @param slack what the rounding of much larger inputs may add to its error
 */
public record Estimate(double value, double slack) {
    public boolean admits(double other) {
        return Double.compare(other, value) == 0
                || (Double.isFinite(value) && Math.abs(other - value) <= 1e-9 * Math.abs(value) + slack);
    }

    @Override
    public String toString() {
        return Double.toString(value);
    }
}
