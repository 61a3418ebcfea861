package dev.mullion.engine.value.routine;

import dev.mullion.engine.value.ValueSize;
import dev.mullion.engine.value.scalar.ScalarEvaluator;
import dev.mullion.plan.Each;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Types;
import java.util.List;

/** The text functions that can make a long value of short ones, in a form that looks at the length first. */
final class GrowingRoutines {

    private GrowingRoutines() {}

    static boolean builds(String name) {
        return name.startsWith("_SIZED_");
    }

    static void addTo(RoutineTable table) {
        for (Scalar function : List.of(Scalar.CONCAT, Scalar.REPLACE)) {
            table.add(
                    function.sizedRoutine(),
                    "(text, ...)",
                    Types.TEXT,
                    call -> ScalarEvaluator.call(function, Types.TEXT, Each.index(call.size(), call::value)));
        }
        table.add(Scalar.REPEAT.sizedRoutine(), "(text, integer)", Types.TEXT, call -> {
            int times = (int) Math.max(0, call.whole(1));
            ValueSize.require("REPEAT", (long) times * call.text(0).length());
            return call.text(0).repeat(times);
        });
        for (Scalar function : List.of(Scalar.LPAD, Scalar.RPAD)) {
            table.add(function.sizedRoutine(), "(text, integer, text)", Types.TEXT, call -> padded(function, call));
        }
        // This one only checks, and gives its first operand.
        table.add(Scalar.REGEXP_REPLACE.sizedRoutine(), "(text, text)", Types.TEXT, call -> {
            ValueSize.require(
                    "REGEXP_REPLACE, at worst,",
                    (call.text(0).length() + 1L) * call.text(1).length());
            return call.text(0);
        });
    }

    private static String padded(Scalar function, RoutineCall call) {
        String text = call.text(0);
        String fill = call.text(2);
        int length = (int) Math.max(0, call.whole(1));
        int missing = length - count(text);
        if (missing <= 0 || fill.isEmpty()) {
            return first(text, Math.min(length, count(text)));
        }
        ValueSize.require(function.name(), length);
        String padding = fill.repeat(missing / count(fill)) + first(fill, missing % count(fill));
        return function == Scalar.LPAD ? padding + text : text + padding;
    }

    private static int count(String text) {
        return text.codePointCount(0, text.length());
    }

    private static String first(String text, int count) {
        return text.substring(0, text.offsetByCodePoints(0, count));
    }
}
