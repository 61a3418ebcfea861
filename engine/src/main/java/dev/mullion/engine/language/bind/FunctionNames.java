package dev.mullion.engine.language.bind;

import com.google.common.collect.Sets;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.error.Suggestions;
import dev.mullion.engine.language.function.Compatibility;
import dev.mullion.engine.language.function.Functions;
import dev.mullion.plan.Each;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The names that a query may call, and what to say of any other. */
public final class FunctionNames {
    /** Functions of PostgreSQL or Trino that lie one slip from one of ours, which means something else. */
    private static final Set<String> LOOKALIKES = Set.of(
            "SIND",
            "COSD",
            "TAND",
            "COTD",
            "ASIND",
            "ACOSD",
            "ATAND",
            "ATAN2D",
            "ASINH",
            "ACOSH",
            "ATANH",
            "SHA224",
            "TO_BASE32",
            "FROM_BASE32",
            "JSON_SET",
            "SCALE",
            "LOG1P",
            "BOX",
            "LINE",
            "BIT");

    private FunctionNames() {}

    /** In upper case, of every sort and under any compatibility. */
    public static Set<String> all() {
        Set<String> names = new TreeSet<>(givingRows());
        for (Compatibility compatibility : Compatibility.values()) {
            names.addAll(scalar(compatibility));
            names.addAll(overRows(compatibility));
        }
        return names;
    }

    /** In upper case, those of one row. */
    public static Set<String> scalar(Compatibility compatibility) {
        return new TreeSet<>(Sets.union(
                Functions.names(compatibility),
                Sets.union(Formula.names(Formula.Sort.FUNCTION, compatibility), Set.of("TRY"))));
    }

    /** Those over many rows. */
    public static Set<String> overRows(Compatibility compatibility) {
        return new TreeSet<>(Sets.union(
                Sets.union(Aggregates.names(), OrderedSets.NAMES),
                Formula.names(Formula.Sort.AGGREGATE, compatibility)));
    }

    /** Those that give rows. */
    public static Set<String> givingRows() {
        return SetFunction.names();
    }

    /** A hint is given only for a slip of one letter, as a name that is further off is likely that of another function. */
    static MullionException unknown(String name, String sort, Compatibility compatibility) {
        String upper = name.toUpperCase(Locale.ROOT);
        List<Compatibility> others = Each.filter(
                EnumSet.allOf(Compatibility.class),
                other -> other != compatibility && scalar(other).contains(upper));
        if (!others.isEmpty()) {
            return ErrorCode.UNKNOWN_FUNCTION.error("unknown function " + name
                    + "; what it means depends on the system, so SET compatibility to "
                    + others.stream().map(other -> "'" + other.id() + "'").collect(Collectors.joining(" or ")));
        }
        String hint = Suggestions.oneSlipFrom(
                        name, Each.concat(overRows(compatibility), Sets.union(scalar(compatibility), givingRows())))
                .filter(_close -> !LOOKALIKES.contains(upper))
                .map(close -> "; did you mean " + close + "?")
                .orElse("");
        return ErrorCode.UNKNOWN_FUNCTION.error("unknown " + sort + " " + name + hint);
    }
}
