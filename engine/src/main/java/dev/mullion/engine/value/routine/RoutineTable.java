package dev.mullion.engine.value.routine;

import com.google.common.base.Verify;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.value.Decimals;
import dev.mullion.engine.value.Json;
import dev.mullion.plan.type.Types;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** The functions that a plan calls through {@link Scalar#ROUTINE}. A name that starts with an underscore is not for users. */
public final class RoutineTable {
    /**
     * One function.
     *
     * @param signature its operands, as binding reads them
     * @param result its type, from those of its operands
     * @param takesNulls whether it is asked when an operand is NULL
     * @param zoned whether a plan gives it the time zone after its operands
     */
    public record Entry(
            String signature,
            Function<List<RelDataType>, RelDataType> result,
            boolean takesNulls,
            boolean zoned,
            Body body) {}

    /** Gives null, a value of the result's Java class, or the JSON of a nested one. */
    @FunctionalInterface
    public interface Body {
        @Nullable
        Object apply(RoutineCall call);
    }

    static final RelDataType TEXTS = Types.array(Types.TEXT);

    /** The type of the first operand. */
    static final Function<List<RelDataType>, RelDataType> SAME = types -> types.get(0);

    private static final Map<String, Entry> ALL = all();

    private final Map<String, Entry> entries;
    private final boolean takesNulls;
    private final boolean zoned;

    private RoutineTable(Map<String, Entry> entries, boolean takesNulls, boolean zoned) {
        this.entries = entries;
        this.takesNulls = takesNulls;
        this.zoned = zoned;
    }

    public static Map<String, Entry> entries() {
        return ALL;
    }

    /** The first operand is the function's name. */
    static @Nullable Object compute(RelDataType type, List<RelDataType> types, List<@Nullable Object> operands) {
        Entry entry = Objects.requireNonNull(ALL.get(operands.get(0)));
        int end = operands.size() - (entry.zoned() ? 1 : 0);
        List<@Nullable Object> own = operands.subList(1, end);
        if (!entry.takesNulls() && own.stream().anyMatch(Objects::isNull)) {
            return null;
        }
        ZoneId zone = entry.zoned() ? ZoneId.of(String.valueOf(operands.get(end))) : ZoneOffset.UTC;
        try {
            Object result = entry.body().apply(new RoutineCall(type, types.subList(1, end), own, zone));
            return result instanceof Json json ? json.compact() : result;
        } catch (ArithmeticException | DateTimeException outOfRange) {
            throw Decimals.overflow("the result", type);
        } catch (IllegalArgumentException refused) {
            // That is how the libraries refuse a value.
            throw ErrorCode.INVALID_VALUE.error(String.valueOf(refused.getMessage()));
        }
    }

    RoutineTable takingNulls() {
        return new RoutineTable(entries, true, zoned);
    }

    RoutineTable inZone() {
        return new RoutineTable(entries, takesNulls, true);
    }

    void add(String names, String signature, RelDataType result, Body body) {
        add(names, signature, _types -> result, body);
    }

    /** Spaces set the names apart. */
    void add(String names, String signature, Function<List<RelDataType>, RelDataType> result, Body body) {
        for (String name : names.split(" ", -1)) {
            Verify.verify(
                    entries.put(name, new Entry(signature, result, takesNulls, zoned, body)) == null,
                    "%s is defined twice",
                    name);
        }
    }

    private static Map<String, Entry> all() {
        RoutineTable table = new RoutineTable(new HashMap<>(), false, false);
        NumberRoutines.addTo(table);
        TextRoutines.addTo(table);
        GrowingRoutines.addTo(table);
        RegexRoutines.addTo(table);
        UrlRoutines.addTo(table);
        TimeRoutines.addTo(table);
        SeriesRoutines.addTo(table);
        ArrayRoutines.addTo(table);
        MapRoutines.addTo(table);
        JsonRoutines.addTo(table);
        PostgreSqlText.addTo(table);
        CatalogRoutines.addTo(table);
        TrinoWording.addTo(table);
        // Whether the function of a plan that is named first fails, where its result would have the type of the second.
        table.takingNulls().add("_FAILS", "(text, value, ...)", Types.BOOLEAN, RoutineTable::fails);
        return Map.copyOf(table.entries);
    }

    private static boolean fails(RoutineCall call) {
        try {
            new Routine(call.text(0), call.types().get(1), call.types().subList(2, call.size()))
                    .apply(call.operands().subList(2, call.size()));
            return false;
        } catch (MullionException failure) {
            return failure.code() != ErrorCode.LIMIT_EXCEEDED;
        }
    }
}
