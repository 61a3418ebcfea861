package dev.mullion.server.output;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.store.ParquetWriter;
import dev.mullion.engine.value.TextValues;
import dev.mullion.plan.Column;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** Parquet, with each column in its own type, or as text where Parquet has none that is exact. */
final class ParquetPrinter implements Printer, Closeable {
    private final List<RelDataType> types;
    private final ParquetWriter writer;
    private Batch batch;

    ParquetPrinter(List<Heading> headings, Path file, QueryScope scope) {
        types = Each.map(headings, heading -> ParquetWriter.keeps(heading.type()) ? heading.type() : Types.TEXT);
        List<String> labels = Heading.distinctLabels(headings);
        writer = new ParquetWriter(
                file, Each.index(types.size(), place -> new Column(labels.get(place), types.get(place), true)), scope);
        batch = new Batch(types);
    }

    @Override
    public void row(List<@Nullable String> values) {
        batch.addRow();
        for (int column = 0; column < types.size(); column++) {
            String text = values.get(column);
            RelDataType type = types.get(column);
            batch.set(
                    column,
                    text == null || Carrier.of(type) == Carrier.TEXT
                            ? text
                            : Kind.of(type) == Kind.BINARY
                                    ? HexFormat.of().parseHex(text)
                                    : TextValues.parse(text, type, ZoneOffset.UTC));
        }
        if (batch.isFull()) {
            writer.add(batch);
            batch = new Batch(types);
        }
    }

    @Override
    public void end() throws IOException {
        writer.add(batch);
        writer.finish(Optional.empty(), Map.of());
    }

    @Override
    public void close() {
        writer.close();
    }
}
