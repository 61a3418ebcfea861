package dev.mullion.connectors.jdbc.sqlite;

import dev.mullion.dialects.capability.Fault;
import dev.mullion.dialects.sqlite.Sqlite;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.value.ValueOrder;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.TypeNames;
import dev.mullion.plan.type.Types;
import java.util.Arrays;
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
            operations.put("READ_" + kind, new Read(kind, false, false));
        }
        operations.put("READ_ROUNDED", new Read(Kind.DECIMAL, true, false));
        operations.put("READ_DECIMAL_OR_NULL", new Read(Kind.DECIMAL, false, true));
        for (Kind kind : List.of(Kind.DATE, Kind.TIME, Kind.TIMESTAMP)) {
            operations.put(
                    kind.name(),
                    call -> StoredValues.read(call.text(0), Types.of(kind), false)
                            .orElseThrow());
        }
        Map<String, RelDataType> types = new HashMap<>();
        operations.put("KEY", call -> {
            try {
                return ValueOrder.sortKey(
                        call.text(0),
                        types.computeIfAbsent(
                                call.text(1), name -> TypeNames.parse(name).orElseThrow()));
            } catch (MullionException unreadable) {
                throw ValueFault.invalid(unreadable.detail());
            }
        });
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
        if (left instanceof Long first && right instanceof Long second) {
            return Long.compare(first, second);
        }
        if (left instanceof String first && right instanceof String second) {
            return TextOperations.compare(first, second);
        }
        if (left instanceof byte[] first && right instanceof byte[] second) {
            return Arrays.compareUnsigned(first, second);
        }
        return Double.compare(SqliteEncoding.floating(left), SqliteEncoding.floating(right));
    }

    /** (stored value [, a decimal's precision, scale] [, table, column]); with no names a misfit gives NULL. */
    private static final class Read implements Operation {
        private final boolean decimal;
        private final boolean rounds;

        /** Whether a misfit gives NULL though there are names, unless another scale may hold it. */
        private final boolean lenient;

        /** Making a type costs more than the read, and one call after another nearly always has the same. */
        private RelDataType type;

        Read(Kind kind, boolean rounds, boolean lenient) {
            this.rounds = rounds;
            this.lenient = lenient;
            this.decimal = kind == Kind.DECIMAL;
            this.type = Types.of(kind);
        }

        @Override
        public @Nullable Object apply(SqliteOperands call) {
            Object stored = call.held(0);
            if (decimal) {
                useDecimal(call.integer(1), call.integer(2));
            }
            Optional<?> value = StoredValues.read(stored, type, rounds);
            int names = decimal ? 3 : 1;
            if (value.isPresent()
                    || call.count() == names
                    || (lenient && !StoredValues.mayFitAnotherScale(stored, type))) {
                return value.orElse(null);
            }
            Fault.Found misfit = StoredValues.misfit(call.text(names), call.text(names + 1), stored, type);
            throw new ValueFault(misfit.fault(), misfit.detail());
        }

        private void useDecimal(int precision, int scale) {
            if (type.getPrecision() != precision || type.getScale() != scale) {
                type = Types.decimal(precision, scale);
            }
        }
    }
}
