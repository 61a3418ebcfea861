package dev.mullion.engine.value;

import dev.mullion.plan.Digits;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The digits that the values of one column or expression have been seen to need.
 *
 * @param loose whether they span more than 38, so that each keeps only the decimals that it must
 */
public record DigitSpan(int whole, int decimals, boolean loose) {
    public static final DigitSpan NONE = new DigitSpan(0, 0, false);

    /** A scale grows by more than it must, since the next value is likely to need it too. */
    private static final int STEP = 4;

    /** With one more value, which needs so many decimals, or so many if it is rounded; empty if no scale holds them all. */
    public Optional<DigitSpan> with(int wholeDigits, int needed, int neededLoosely) {
        int widest = Math.max(whole, wholeDigits);
        DigitSpan same = new DigitSpan(widest, Math.max(decimals, loose ? neededLoosely : needed), loose);
        return Stream.of(same, loose ? same : new DigitSpan(widest, neededLoosely, true))
                .filter(span -> span.whole + span.decimals <= Types.MAX_PRECISION)
                .findFirst();
    }

    /** With a stored number. */
    public Optional<DigitSpan> with(BigDecimal number) {
        int magnitude = Decimals.magnitude(number);
        int needed = Decimals.decimals(number);
        return with(magnitude, needed, Math.max(0, Math.min(needed, Digits.TRUSTED - magnitude)));
    }

    /** A scale that holds them: the preferred one if it does. */
    public int scale(int preferred) {
        int most = Types.MAX_PRECISION - whole;
        return preferred >= decimals && preferred <= most
                ? preferred
                : Math.min(most, (decimals + STEP - 1) / STEP * STEP);
    }
}
