package dev.mullion.engine.stored.rollup.refresh;

import dev.mullion.engine.value.TimeUnits;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Types;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rex.RexNode;

/** Rounds a time down to a unit by division, for the sources that do so faster than by its calendar fields. */
final class TimeBins {
    /** A Monday's midnight, near enough to PostgreSQL's own epoch that no time's distance from it overflows. */
    private static final LocalDateTime ORIGIN = LocalDateTime.of(2000, 1, 3, 0, 0);

    private TimeBins() {}

    /** An expression of the same value; the given one, unless it truncates to a unit of a fixed length. */
    static RexNode of(RexNode bucket) {
        if (!Expressions.is(bucket, Scalar.DATE_TRUNC)) {
            return bucket;
        }
        List<RexNode> operands = Expressions.operands(bucket);
        TimeUnits unit = TimeUnits.named((String) Objects.requireNonNull(Constant.value(operands.get(1))));
        return unit.months() > 0
                ? bucket
                : Expressions.call(
                        Scalar.BUCKET,
                        bucket.getType(),
                        operands.get(0),
                        Constant.of(unit.micros()),
                        Constant.of(ORIGIN, Types.TIMESTAMP));
    }
}
