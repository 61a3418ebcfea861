package dev.mullion.connectors.jdbc;

import dev.mullion.connectors.config.TableConfig;
import dev.mullion.dialects.capability.NativeColumn;
import dev.mullion.dialects.capability.ReadOptions;
import dev.mullion.dialects.capability.SqlTable;
import dev.mullion.dialects.capability.StoredColumn;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.value.Decimals;
import dev.mullion.engine.value.DigitSpan;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;

/** The scales that a source's numbers have shown the need of, where their columns declare none that holds them. Thread-safe. */
final class ColumnScales {
    /** What is tried in turn where a database's error does not tell the value. */
    private static final List<DigitSpan> BLIND = List.of(
            DigitSpan.NONE,
            new DigitSpan(0, 20, false),
            new DigitSpan(0, 30, false),
            new DigitSpan(Types.MAX_PRECISION, 0, false));

    private static final Pattern QUOTED = Pattern.compile("'([-+\\d.eE]+?)(?:\\.\\.\\.)?',.*", Pattern.DOTALL);

    private final Map<List<String>, DigitSpan> spans = new ConcurrentHashMap<>();

    ReadOptions.Scale of(NativeColumn column, TableConfig config) {
        DigitSpan span = spans.get(key(column));
        return span == null
                ? config.scale()
                : new ReadOptions.Scale(
                        span.scale(Types.USUAL_SCALE),
                        span.loose() ? ReadOptions.Origin.LEARNED_LOOSE : ReadOptions.Origin.LEARNED);
    }

    /** As {@link Source#learn}. */
    Optional<MullionException> learn(SqlTable table, MullionException misfit) {
        for (StoredColumn column : table.stored()) {
            String named = "column " + column.origin().name() + " of "
                    + column.origin().table();
            if (column.guessed() && misfit.detail().startsWith(named + " holds ")) {
                return learn(column, named, misfit.detail().substring((named + " holds ").length()));
            }
        }
        return Optional.empty();
    }

    private synchronized Optional<MullionException> learn(StoredColumn column, String named, String held) {
        RelDataType type = column.column().type();
        DigitSpan before = spans.getOrDefault(key(column.origin()), DigitSpan.NONE);
        Matcher quoted = QUOTED.matcher(held);
        Optional<BigDecimal> value = quoted.matches()
                ? Decimals.parse(quoted.group(1)).filter(number -> Decimals.mayFitAnotherScale(number, type))
                : Optional.empty();
        if (value.isEmpty() && held.startsWith("'")) {
            return Optional.empty();
        }
        Optional<DigitSpan> after = value.isPresent()
                ? before.with(value.get())
                : BLIND.stream().skip(BLIND.indexOf(before) + 1).findFirst();
        // Another query may have learned the same since this one was planned.
        if (after.isEmpty() || (after.get().equals(before) && before.scale(Types.USUAL_SCALE) == type.getScale())) {
            spans.remove(key(column.origin()));
            return Optional.of(
                    ErrorCode.OVERFLOW.error(
                            "the values of " + named
                                    + " span more than 38 digits; to round them, declare it as DOUBLE or as a DECIMAL under columns, or set numeric_scale"));
        }
        spans.put(key(column.origin()), after.get());
        return Optional.of(
                ErrorCode.MISFIT.passing(
                        named
                                + " needs another scale than its first rows did; a server has that on the next run, and declaring its type under columns settles it for good"));
    }

    private static List<String> key(NativeColumn column) {
        return List.of(column.table(), column.name());
    }
}
