package dev.mullion.engine.value;

import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.Values;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** The tests of what an array, a JSON value or a network holds. */
public final class Containment {
    private Containment() {}

    /** As {@link Scalar#CONTAINS}. */
    public static boolean contains(String whole, String part, RelDataType type) {
        if (Kind.of(type) == Kind.INET) {
            return InetValue.parse(whole).contains(InetValue.parse(part));
        }
        Json outer = JsonText.parse(whole);
        Json inner = JsonText.parse(part);
        if (Types.isJson(type)) {
            // Only at the top does an array contain a bare scalar.
            return contains(
                    outer,
                    outer instanceof Json.Items && inner instanceof Json.Leaf ? new Json.Items(List.of(inner)) : inner);
        }
        return NestedElements.leaves(inner, leaf(type)).allMatch(among(outer, leaf(type)));
    }

    public static boolean overlaps(String left, String right, RelDataType type) {
        return NestedElements.leaves(JsonText.parse(right), leaf(type))
                .anyMatch(among(JsonText.parse(left), leaf(type)));
    }

    /** As {@link Scalar#ANY_ELEMENT}. */
    public static @Nullable Boolean any(String array, @Nullable Object value, RelDataType type, String symbol) {
        String key = SortKeys.of(NestedElements.write(value, type), type);
        Boolean found = false;
        for (Json element : NestedElements.leaves(JsonText.parse(array), type).toList()) {
            if (value == null || element.isNull()) {
                found = null;
                continue;
            }
            int order = Values.compare(key, SortKeys.of(element, type));
            if (symbol.contains(order < 0 ? "<" : order > 0 ? ">" : "=")) {
                return true;
            }
        }
        return found;
    }

    private static boolean contains(Json outer, Json inner) {
        if (outer instanceof Json.Members object && inner instanceof Json.Members wanted) {
            return wanted.members().entrySet().stream()
                    .allMatch(member -> Optional.ofNullable(object.members().get(member.getKey()))
                            .filter(own -> contains(own, member.getValue()))
                            .isPresent());
        }
        if (outer instanceof Json.Items && inner instanceof Json.Items) {
            return inner.items().stream()
                    .allMatch(item -> outer.items().stream().anyMatch(own -> contains(own, item)));
        }
        return inner instanceof Json.Leaf
                && outer instanceof Json.Leaf
                && SortKeys.of(outer, Types.JSON).equals(SortKeys.of(inner, Types.JSON));
    }

    /** NULL is among nothing. */
    private static Predicate<Json> among(Json array, RelDataType leaf) {
        Set<String> keys = NestedElements.leaves(array, leaf)
                .map(element -> SortKeys.of(element, leaf))
                .collect(Collectors.toSet());
        return element -> !element.isNull() && keys.contains(SortKeys.of(element, leaf));
    }

    private static RelDataType leaf(RelDataType type) {
        return Kind.of(type) == Kind.ARRAY ? leaf(Types.element(type)) : type;
    }
}
