package dev.mullion.dialects.capability;

import dev.mullion.plan.type.Types;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;

/**
 * What is known about reading one column.
 *
 * @param scale that of a number whose own type gives none, or more digits than a decimal has
 * @param misfitAsNull whether a value that does not fit its type reads as NULL, not as an error
 * @param declared the type that the config gives the column
 */
public record ReadOptions(Version version, Scale scale, boolean misfitAsNull, Optional<RelDataType> declared) {
    /** A number of decimals, and what becomes of a value that has more. */
    public record Scale(int decimals, Origin origin) {
        public static final Scale USUAL = new Scale(Types.USUAL_SCALE, Origin.USUAL);

        /** Whether a value with more decimals is rounded, where it is otherwise a misfit to learn from. */
        public boolean rounds() {
            return origin == Origin.CONFIGURED;
        }
    }

    /** Where a scale comes from. */
    public enum Origin {
        CONFIGURED,
        USUAL,
        LEARNED,
        /** Learned from values that span more than 38 digits, so that one which keeps 30 is rounded. */
        LEARNED_LOOSE
    }
}
