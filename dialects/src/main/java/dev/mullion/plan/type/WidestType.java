package dev.mullion.plan.type;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.apache.calcite.rel.type.RelDataType;

/** The type to which the stored values of several types are widened, where they are one column's. */
public final class WidestType {
    private WidestType() {}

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
        if (kinds.stream().allMatch(Kind::holdsJson)) {
            return Optional.of(nested(types).orElse(Types.JSON));
        }
        if (Set.of(Kind.TEXT, Kind.ENUM).containsAll(kinds)) {
            return Optional.of(Types.TEXT);
        }
        return kinds.equals(Set.of(Kind.DATE, Kind.TIMESTAMP)) ? Optional.of(Types.TIMESTAMP) : Optional.empty();
    }

    /** Whether the text of every value of one nested type is, as it stands, that of the same value of another. */
    public static boolean reads(RelDataType wider, RelDataType narrower) {
        return of(List.of(wider, narrower)).equals(Optional.of(wider));
    }

    /** Rows are matched by their fields' names. A part that has no type for all is JSON. */
    private static Optional<RelDataType> nested(List<RelDataType> types) {
        Kind kind = Kind.of(types.get(0));
        if (!types.stream().allMatch(type -> Kind.of(type) == kind)) {
            return Optional.empty();
        }
        IntFunction<Optional<RelDataType>> part =
                index -> of(Lists.transform(types, type -> Types.parts(type).get(index)));
        if (kind == Kind.ARRAY) {
            return Optional.of(Types.array(part.apply(0).orElse(Types.JSON)));
        }
        if (kind == Kind.MAP) {
            return Optional.of(
                    Types.map(part.apply(0).orElse(Types.TEXT), part.apply(1).orElse(Types.JSON)));
        }
        Map<String, List<RelDataType>> fields = new LinkedHashMap<>();
        for (RelDataType type : types) {
            Streams.forEachPair(
                    Types.names(type).stream(),
                    Types.parts(type).stream(),
                    (name, field) -> fields.computeIfAbsent(name, _name -> new ArrayList<>())
                            .add(field));
        }
        return Optional.of(Types.row(
                List.copyOf(fields.keySet()),
                fields.values().stream()
                        .map(field -> of(field).orElse(Types.JSON))
                        .toList()));
    }
}
