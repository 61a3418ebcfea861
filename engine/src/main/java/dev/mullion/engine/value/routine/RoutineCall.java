package dev.mullion.engine.value.routine;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.value.CalendarInterval;
import dev.mullion.engine.value.IntervalText;
import dev.mullion.engine.value.Json;
import dev.mullion.engine.value.NestedElements;
import dev.mullion.engine.value.SortKeys;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Types;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** The operands of one call of a routine, each null or of its type's Java class. */
public record RoutineCall(RelDataType type, List<RelDataType> types, List<@Nullable Object> operands, ZoneId zone) {
    static MullionException invalid(String detail) {
        return ErrorCode.INVALID_VALUE.error(detail);
    }

    static Json array(Stream<? extends Json> items) {
        return new Json.Items(items.<Json>map(item -> item).toList());
    }

    static Json string(@Nullable String text) {
        return text == null ? Json.Leaf.NULL : Json.Leaf.string(text);
    }

    int size() {
        return operands.size();
    }

    /** Whether the operand is there and is not NULL. */
    boolean has(int index) {
        return index < size() && operands.get(index) != null;
    }

    Object value(int index) {
        return Objects.requireNonNull(operands.get(index));
    }

    String text(int index) {
        return (String) value(index);
    }

    String text(int index, String absent) {
        return has(index) ? text(index) : absent;
    }

    long whole(int index) {
        return ((Number) value(index)).longValue();
    }

    long whole(int index, long absent) {
        return has(index) ? whole(index) : absent;
    }

    double floating(int index) {
        return ((Number) value(index)).doubleValue();
    }

    byte[] bytes(int index) {
        return (byte[]) value(index);
    }

    CalendarInterval interval(int index) {
        return IntervalText.parse(text(index));
    }

    /** The operand as it would stand in an array. */
    Json json(int index) {
        return NestedElements.write(operands.get(index), types.get(index));
    }

    /** An array's elements; none for NULL. */
    List<Json> items(int index) {
        return json(index).items();
    }

    RelDataType elementType() {
        return Types.element(types.get(0));
    }

    /** What an element of the first operand is told apart and ordered by. NULL is the greatest. */
    String key(Json element) {
        return SortKeys.of(element, elementType());
    }

    /** The fields of a row, in its type's order. */
    static List<Json> fields(Json row, RelDataType type) {
        return Each.map(
                Types.names(type), name -> row.isNull() ? row : row.members().getOrDefault(name, Json.Leaf.NULL));
    }
}
