package dev.mullion.connectors.jdbc.sqlite;

import dev.mullion.dialects.capability.CapabilityTable;
import dev.mullion.dialects.capability.Feature;
import dev.mullion.dialects.sqlite.Sqlite;
import dev.mullion.engine.value.scalar.ScalarEvaluator;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;

/**
 * The scalar functions and casts that SQLite's SQL calls, each a call of {@link ScalarEvaluator}. A function is named for
 * its first operand's kind. One of decimals takes the result's precision and scale as its last two operands.
 */
final class ScalarOperations {
    private ScalarOperations() {}

    static Map<String, Operation> all() {
        Map<String, Operation> operations = new HashMap<>();
        CapabilityTable capabilities = new Sqlite().capabilities();
        for (Scalar function : Scalar.values()) {
            function.kinds().stream()
                    .filter(kind -> capabilities
                            .support(new Feature.OfScalar(function, kind))
                            .isPushed())
                    .forEach(kind -> operations.put(function + "_" + kind, scalar(function, Types.of(kind))));
        }
        Stream.of(Types.INTEGER, Types.BIGINT, Types.DOUBLE)
                .forEach(type ->
                        operations.put("TO_" + Kind.of(type), call -> ScalarEvaluator.cast(call.number(0), type)));
        operations.put("TO_DECIMAL", call -> ScalarEvaluator.cast(call.number(0), call.decimalType(1)));
        Stream.of(Types.DATE, Types.TIME)
                .forEach(type -> operations.put(
                        "TO_" + Kind.of(type), call -> ScalarEvaluator.cast(call.value(0, Types.TIMESTAMP), type)));
        operations.put("TO_TIMESTAMP", call -> ScalarEvaluator.cast(call.value(0, Types.DATE), Types.TIMESTAMP));
        operations.put(
                "DECIMAL_TEXT",
                call -> call.exact(0)
                        .setScale(call.integer(1), RoundingMode.UNNECESSARY)
                        .toPlainString());
        operations.put("DECIMAL", call -> new BigDecimal(call.text(0)));
        operations.put("DOUBLE", call -> Double.parseDouble(call.text(0)));
        return Map.copyOf(operations);
    }

    private static Operation scalar(Scalar function, RelDataType subject) {
        Kind kind = Kind.of(subject);
        return call -> {
            int count = call.count() - (kind == Kind.DECIMAL ? 2 : 0);
            List<Object> operands = new ArrayList<>(count);
            for (int index = 0; index < count; index++) {
                if (kind.isNumber() && !(function == Scalar.FINITE && index == 1)) {
                    operands.add(call.number(index));
                } else {
                    operands.add(
                            index == 0 || (function == Scalar.BUCKET && index == 2)
                                    ? call.value(index, subject)
                                    : call.held(index));
                }
            }
            RelDataType type =
                    function == Scalar.SIGN ? Types.INTEGER : kind == Kind.DECIMAL ? call.decimalType(count) : subject;
            return ScalarEvaluator.call(function, type, operands);
        };
    }
}
