package dev.mullion.server.postgres.wire;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.value.Json;
import dev.mullion.engine.value.JsonText;
import dev.mullion.engine.value.NestedElements;
import dev.mullion.engine.value.PostgreSqlType;
import dev.mullion.plan.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rel.type.RelDataType;

/** Writes arrays, which are carried as JSON. One from PostgreSQL may have several dimensions, whatever its type says. */
record BinaryArrays(RelDataType element, CellWriter elements) implements CellWriter {
    @Override
    public void write(Batch batch, int row, int column, Output out) {
        List<Integer> sizes = new ArrayList<>();
        List<Json> level =
                List.of(new Json.Items(JsonText.parse((String) Objects.requireNonNull(batch.get(row, column)))
                        .items()));
        do {
            int size = level.get(0).items().size();
            if (!level.stream()
                    .allMatch(part -> part instanceof Json.Items && part.items().size() == size)) {
                throw ErrorCode.INVALID_VALUE.error("column " + (column + 1)
                        + " has an array whose inner arrays differ in length; cast it to JSON");
            }
            sizes.add(size);
            level = level.stream().flatMap(part -> part.items().stream()).toList();
        } while (!Types.isJson(element) && level.stream().anyMatch(Json.Items.class::isInstance));
        List<Integer> dimensions = level.isEmpty() ? List.of() : sizes;
        out.int32(dimensions.size())
                .int32(level.stream().anyMatch(Json::isNull) ? 1 : 0)
                .int32(PostgreSqlType.oidOf(element));
        dimensions.forEach(size -> out.int32(size).int32(1));
        for (Json leaf : level) {
            Batch alone = new Batch(List.of(element));
            alone.addRow();
            alone.set(0, NestedElements.read(leaf, element, "an element"));
            out.value(elements, alone, 0, 0);
        }
    }
}
