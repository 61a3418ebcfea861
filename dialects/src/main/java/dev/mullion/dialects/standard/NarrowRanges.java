package dev.mullion.dialects.standard;

import dev.mullion.dialects.capability.Dialect;
import dev.mullion.dialects.capability.ReadOptions;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.dialects.capability.StoredColumn;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.Values;
import org.apache.calcite.rel.type.RelDataType;

/** For the databases whose values are a part of ours: no NaN, years 1 to 9999, and no cast that can be checked. */
public final class NarrowRanges {
    private NarrowRanges() {}

    /** The column as the type that the config declares, if every value it can hold is one of that type. */
    public static StoredColumn declared(Dialect dialect, StoredColumn natural, ReadOptions options) {
        RelDataType from = natural.column().type();
        RelDataType to = options.declared().orElse(from);
        if (to.equals(from)) {
            return natural;
        }
        // Where such a value is text to the dialect too, the engine reads any of its spellings.
        boolean spelled = (Kind.of(to) == Kind.INET || Kind.of(to) == Kind.INTERVAL)
                && Kind.of(from) == Kind.TEXT
                && dialect.typeName(to).equals(dialect.typeName(from));
        if (spelled || relabels(to, from)) {
            return natural.typed(to);
        }
        Refusal.when(
                !holds(to, from),
                dialect.title() + " is not asked to check that it holds " + Types.name(to)
                        + "; define the table by sql, with a CAST, in place of declaring the type");
        String name = dialect.typeName(to);
        return StoredColumn.of(natural.origin(), to)
                .readAs(value -> "CAST(" + natural.read().apply(value) + " AS " + name + ")");
    }

    /** A floating-point constant, which needs an exponent to be one. */
    public static String floating(Dialect dialect, Number value) {
        double number = value.doubleValue();
        double least = value instanceof Float ? Float.MIN_NORMAL : Double.MIN_NORMAL;
        Refusal.when(
                !Double.isFinite(number) || (number != 0 && Math.abs(number) < least),
                dialect.title() + " has no floating-point value " + value);
        String text = Double.toString(number);
        return text.contains("E") ? text : text + "E0";
    }

    /** The text of a date or a timestamp. */
    public static String time(Dialect dialect, Object value) {
        String text = Values.text(value);
        Refusal.when(!text.matches("(?!0000)\\d{4}-.*"), dialect.title() + " has no time outside the years 1 to 9999");
        return text;
    }

    /** Whether a column's text may stand as it is for a value of the type. What is wrong with it shows when a part or the order is asked for. */
    public static boolean relabels(RelDataType to, RelDataType from) {
        Kind target = Kind.of(to);
        Kind source = Kind.of(from);
        return target.carrier() == Carrier.TEXT
                && source.carrier() == Carrier.TEXT
                && (target.holdsJson()
                        ? source == Kind.TEXT || source.holdsJson()
                        : target != Kind.UUID && target != Kind.INET && target != Kind.INTERVAL);
    }

    private static boolean holds(RelDataType wider, RelDataType narrower) {
        Kind to = Kind.of(wider);
        Kind from = Kind.of(narrower);
        if (to == Kind.DECIMAL && from.isExactNumber()) {
            return Types.wholeDigits(wider) >= Types.wholeDigits(narrower) && wider.getScale() >= Types.scale(narrower);
        }
        return (to == from && !to.isRich())
                || (to == Kind.BIGINT && from == Kind.INTEGER)
                || (to == Kind.DOUBLE && from.isNumber())
                || (to == Kind.TIMESTAMP && from == Kind.DATE);
    }
}
