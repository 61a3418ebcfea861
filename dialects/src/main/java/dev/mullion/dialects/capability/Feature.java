package dev.mullion.dialects.capability;

import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.WindowCall;
import dev.mullion.plan.type.Kind;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** One thing that a dialect may or may not compute exactly. */
public sealed interface Feature
        permits Clause, Feature.OfFunction, Feature.OfCast, Feature.OfEquality, Feature.OfOrder, Feature.OfRange {
    /** The name in reports and in a source's {@code disable} option, such as {@code window.avg.decimal}. */
    String id();

    /** The name in a sentence. */
    String title();

    /** A function whose first operand has some kind. */
    sealed interface OfFunction extends Feature {
        Enum<?> function();

        Kind kind();

        @Override
        default String id() {
            String group = this instanceof OfGroup ? "aggregate" : this instanceof OfWindow ? "window" : "function";
            return Feature.id(group, function(), kind());
        }

        @Override
        default String title() {
            String name = function() instanceof Aggregation aggregate
                    ? Feature.title(aggregate, kind())
                    : function() + " of " + kind().id();
            return this instanceof OfWindow ? name + " over a window" : name;
        }
    }

    /** A function of one row. */
    record OfScalar(Scalar function, Kind kind) implements OfFunction {}

    /** CAST, or with {@code orNull} TRY_CAST. */
    record OfCast(Kind from, Kind to, boolean orNull) implements Feature {
        @Override
        public String id() {
            return Feature.id(orNull ? "try_cast" : "cast", from, to);
        }

        @Override
        public String title() {
            return (orNull ? "TRY_CAST" : "CAST") + " from " + from.id() + " to " + to.id();
        }

        /** Whether it leaves a rich value's text as it is. */
        public boolean keepsText() {
            return (from.isRich() && (to == Kind.TEXT || to == Kind.JSON)) || to == Kind.CITEXT || to == Kind.OTHER;
        }

        /** Whether binding can ask for this cast. */
        public boolean exists() {
            if (from == to) {
                return from == Kind.DECIMAL || from.isNested();
            }
            if (from.isRich() || to.isRich()) {
                boolean possible = to == Kind.JSON
                        ? from.isNested()
                        : to == Kind.TEXT || from == Kind.TEXT || (from == Kind.JSON && to.isNested());
                return possible && !(orNull && keepsText());
            }
            Set<Kind> pair = EnumSet.of(from, to);
            return pair.contains(Kind.TEXT)
                    ? !pair.contains(Kind.INSTANT)
                    : (from.isNumber() && to.isNumber())
                            || pair.equals(EnumSet.of(Kind.BOOLEAN, Kind.INTEGER))
                            || pair.equals(EnumSet.of(Kind.DATE, Kind.TIMESTAMP))
                            || (from == Kind.TIMESTAMP && to == Kind.TIME);
        }
    }

    /** GREATEST or LEAST. */
    record OfExtreme(Form function, Kind kind) implements OfFunction {}

    /** Telling values apart: =, IN, joins, GROUP BY, PARTITION BY. Its spelling gives the key to compare by. */
    record OfEquality(Kind kind) implements Feature {
        @Override
        public String id() {
            return "equality." + kind.id();
        }

        @Override
        public String title() {
            return "equality of " + kind.id();
        }
    }

    /** Putting values in order: the other comparisons and ORDER BY. Its spelling gives the key to order by. */
    record OfOrder(Kind kind) implements Feature {
        @Override
        public String id() {
            return "order." + kind.id();
        }

        @Override
        public String title() {
            return "ordering of " + kind.id();
        }
    }

    /** An aggregate over a group. */
    record OfGroup(Aggregation function, Kind kind) implements OfFunction {}

    /** A function over a window. */
    record OfWindow(Aggregation function, Kind kind) implements OfFunction {
        public static OfWindow of(WindowCall call) {
            return new OfWindow(call.function(), call.function().subject(Expressions.types(call.arguments())));
        }
    }

    /**
     * A RANGE frame with an offset, over a key of this kind. Its spelling gives the offset, from the key and either a
     * constant number or, for times, constant months (INTEGER) and microseconds (BIGINT).
     */
    record OfRange(Kind kind) implements Feature {
        public static final List<Kind> KINDS =
                List.of(Kind.INTEGER, Kind.BIGINT, Kind.DECIMAL, Kind.DOUBLE, Kind.TIMESTAMP, Kind.INSTANT);

        @Override
        public String id() {
            return "range." + kind.id();
        }

        @Override
        public String title() {
            return "a RANGE offset over " + kind.id();
        }
    }

    /** Every feature there is, in the order of a report. */
    static List<Feature> all() {
        List<Feature> all = new ArrayList<>(List.of(Clause.values()));
        OfRange.KINDS.forEach(kind -> all.add(new OfRange(kind)));
        for (Aggregation function : Aggregation.values()) {
            if (function.worksInWindows()) {
                function.kinds().forEach(kind -> all.add(new OfWindow(function, kind)));
            }
        }
        for (Aggregation function : Aggregation.values()) {
            if (function.worksInGroups()) {
                function.kinds().forEach(kind -> all.add(new OfGroup(function, kind)));
            }
        }
        List<Kind> kinds = List.of(Kind.values());
        kinds.forEach(kind -> all.add(new OfEquality(kind)));
        kinds.forEach(kind -> all.add(new OfOrder(kind)));
        for (Scalar function : Scalar.values()) {
            function.kinds().forEach(kind -> all.add(new OfScalar(function, kind)));
        }
        kinds.forEach(kind -> all.add(new OfExtreme(Form.GREATEST, kind)));
        kinds.forEach(kind -> all.add(new OfExtreme(Form.LEAST, kind)));
        for (boolean orNull : new boolean[] {false, true}) {
            kinds.stream()
                    .flatMap(from -> kinds.stream().map(to -> new OfCast(from, to, orNull)))
                    .filter(OfCast::exists)
                    .forEach(all::add);
        }
        return all;
    }

    /** Every feature's id with the reason, for a source that must be sent nothing but its column lists. */
    static Map<String, String> none(String reason) {
        return all().stream().map(Feature::id).collect(Collectors.toMap(id -> id, id -> reason));
    }

    private static String id(String group, Enum<?> first, Kind second) {
        return group + "." + first.name().toLowerCase(Locale.ROOT) + "." + second.id();
    }

    private static String title(Aggregation function, Kind kind) {
        if (function == Aggregation.COUNT_ROWS) {
            return "COUNT(*)";
        }
        return function.use() == Aggregation.Use.PARTITION && function.kinds().size() == 1
                ? function.name()
                : function + " of " + kind.id();
    }
}
