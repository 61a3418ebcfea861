package dev.mullion.connectors.jdbc.sqlite;

import dev.mullion.dialects.sqlite.Sqlite;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.value.ValueOrder;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.TypeNames;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.Values;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** The functions that exist for every kind: checked reads, constants, GREATEST and LEAST. */
final class ValueOperations {
    private ValueOperations() {}

    static Map<String, Operation> all() {
        Map<String, Operation> operations = new HashMap<>();
        for (Kind kind :
                Stream.of(Kind.values()).map(Types::of).map(Sqlite::readAs).toList()) {
            operations.put("READ_" + kind, new Read(Types.of(kind), false, false));
        }
        operations.put("READ_ROUNDED", new Read(Types.of(Kind.DECIMAL), true, false));
        operations.put("READ_DECIMAL_OR_NULL", new Read(Types.of(Kind.DECIMAL), false, true));
        for (Kind kind : List.of(Kind.DATE, Kind.TIME, Kind.TIMESTAMP)) {
            operations.put(
                    kind.name(),
                    call -> StoredValues.read(call.text(0), Types.of(kind), false)
                            .orElseThrow());
        }
        Map<String, RelDataType> types = new HashMap<>();
        operations.put(
                "KEY",
                call -> ValueOrder.sortKey(
                        call.text(0),
                        types.computeIfAbsent(
                                call.text(1), name -> TypeNames.parse(name).orElseThrow())));
        operations.put("GREATEST", call -> extreme(call, 1));
        operations.put("LEAST", call -> extreme(call, -1));
        return operations;
    }

    private static @Nullable Object extreme(SqliteOperands call, int direction) {
        Object best = null;
        for (int index = 0; index < call.count(); index++) {
            Object held = call.nullable(index);
            if (held != null && (best == null || compare(held, best) * direction > 0)) {
                best = held;
            }
        }
        return best;
    }

    private static int compare(Object left, Object right) {
        if (!(left instanceof Double || right instanceof Double)) {
            return Values.compare(left, right);
        }
        return Double.compare(SqliteEncoding.floating(left), SqliteEncoding.floating(right));
    }

    /** (stored value [, a decimal's precision, scale] [, table, column]); with no names a misfit gives NULL. A lenient one gives NULL
     * with them too, unless another scale may hold the value. */
    private record Read(RelDataType type, boolean rounds, boolean lenient) implements Operation {
        @Override
        public @Nullable Object apply(SqliteOperands call) {
            Object stored = call.held(0);
            boolean decimal = Kind.of(type) == Kind.DECIMAL;
            RelDataType read = decimal ? call.decimalType(1) : type;
            Optional<?> value = StoredValues.read(stored, read, rounds);
            int names = decimal ? 3 : 1;
            if (value.isPresent()
                    || call.count() == names
                    || (lenient && !StoredValues.mayFitAnotherScale(stored, read))) {
                return value.orElse(null);
            }
            throw ErrorCode.MISFIT.error(StoredValues.misfit(call.text(names), call.text(names + 1), stored, read)
                    .detail());
        }
    }
}
