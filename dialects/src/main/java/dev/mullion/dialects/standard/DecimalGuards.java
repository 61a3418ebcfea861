package dev.mullion.dialects.standard;

import dev.mullion.dialects.capability.CapabilityTable;
import dev.mullion.dialects.capability.FeatureCall;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.plan.Digits;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The checks by which a decimal that has lost digits is an overflow, for a database that can be made to raise one. */
public final class DecimalGuards {
    public static final String TOO_FINE = "a result needs more decimals";

    /** By a cast that overflows, for a database that checks its casts. */
    public static final BinaryOperator<String> BY_CAST = (failing, value) ->
            "CASE WHEN CAST(CASE WHEN " + failing + " THEN 10 ELSE 0 END AS DECIMAL(1, 0)) = 0 THEN " + value + " END";

    private DecimalGuards() {}

    /** The function gives a value unless a condition is true, and else an overflow. */
    public static void addTo(CapabilityTable.Builder table, BinaryOperator<String> unless) {
        String how = "an overflow is raised on purpose";
        table.scalar(Scalar.SIGNIFICANT)
                .emulated(how, call -> call.fill(unless.apply(faded(call, List.of("{0}", "{1}", "{2}")), "{0}")));
        table.scalar(Scalar.UNROUNDED).emulated(how, unless.apply("{0} <> ROUND({0}, {1})", "{0}"));
    }

    /** The condition on which {@link Scalar#SIGNIFICANT} fails, over these names of its operands. */
    public static String faded(FeatureCall call, List<String> names) {
        int count = call.operands().size();
        Stream<String> factors =
                count == 1 ? Stream.of(names.get(0)) : IntStream.range(1, count).mapToObj(names::get);
        return "ABS(" + names.get(0) + ") < " + Digits.least(call.type()).toPlainString()
                + factors.map(factor -> " AND " + factor + " <> 0").collect(Collectors.joining());
    }

    /** Refuses an average or a quotient that has fewer decimals than its first operand. */
    public static void requireNoCoarser(String database, FeatureCall call) {
        Refusal.when(
                Types.scale(call.operand(0).type()) > call.type().getScale(),
                database + " is not sent a division to fewer decimals than its dividend has");
    }
}
