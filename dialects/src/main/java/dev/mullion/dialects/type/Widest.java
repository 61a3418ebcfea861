package dev.mullion.dialects.type;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.rel.type.RelDataType;

/** The type to which the stored values of several types are widened, where they are one column's. */
public final class Widest {
    private Widest() {}

    /** Empty if there is none. Among floating numbers, or past 38 digits, an exact one may still prove not to fit. */
    public static Optional<RelDataType> of(List<RelDataType> types) {
        Set<Kind> kinds = types.stream().map(Kind::of).collect(Collectors.toSet());
        if (Set.copyOf(types).size() == 1) {
            return Optional.of(types.get(0));
        }
        if (types.stream().allMatch(Types::isNumber)) {
            int scale = types.stream().mapToInt(Types::scale).max().orElseThrow();
            int whole = types.stream().mapToInt(Types::wholeDigits).max().orElseThrow();
            return Optional.of(
                    kinds.stream().anyMatch(Kind::isFloating)
                            ? Types.DOUBLE
                            : kinds.contains(Kind.DECIMAL) ? Types.decimal(whole + scale, scale) : Types.BIGINT);
        }
        return kinds.equals(Set.of(Kind.DATE, Kind.TIMESTAMP)) ? Optional.of(Types.TIMESTAMP) : Optional.empty();
    }
}
