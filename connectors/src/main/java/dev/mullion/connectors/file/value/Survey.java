package dev.mullion.connectors.file.value;

import dev.mullion.connectors.config.FileConfig;
import dev.mullion.connectors.document.ObservedType;
import dev.mullion.connectors.document.TypeCensus;
import dev.mullion.connectors.file.format.Cell;
import dev.mullion.connectors.file.format.ReadFindings;
import dev.mullion.connectors.file.format.RecordInput;
import dev.mullion.connectors.file.format.RecordReader;
import dev.mullion.connectors.file.format.Row;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What one pass over every record of an input found. It is not changed once made. */
public final class Survey {
    final Map<String, FieldTally> fields = new LinkedHashMap<>();

    /** Has every field, but counts only the nested values. */
    final TypeCensus nested = new TypeCensus();

    private final ReadFindings findings;
    private long records;
    private long skipped;

    private Survey(ReadFindings findings) {
        this.findings = findings;
    }

    /** Reads the whole input, and fails if it is malformed. */
    public static Survey of(RecordInput input, FileConfig config, QueryScope scope) {
        try (RecordReader reader = new RecordReader(input, config)) {
            Survey survey = new Survey(reader.findings());
            survey.new Pass(input.label(), config).run(reader, scope);
            survey.skipped = reader.skipped();
            return survey;
        }
    }

    /** The survey of an input from those of its consecutive parts, whose readers all found the same. */
    public static Survey joining(List<Survey> parts) {
        Survey whole = new Survey(parts.get(0).findings);
        for (Survey part : parts) {
            whole.records += part.records;
            whole.nested.merge(part.nested);
            part.fields.forEach((name, field) -> whole.field(name).merge(field));
        }
        return whole;
    }

    public long records() {
        return records;
    }

    public long skipped() {
        return skipped;
    }

    public ReadFindings findings() {
        return findings;
    }

    /** Whether a message made from this may quote a line. */
    public boolean quotesLines() {
        return fields.values().stream()
                .anyMatch(field -> field.times.ambiguous().isPresent()
                        || field.times.doubtfulYear().isPresent());
    }

    private FieldTally field(String name) {
        nested.field(name);
        return fields.computeIfAbsent(name, FieldTally::new);
    }

    private final class Pass {
        private final Row row = new Row();
        private final Scanners scanners;
        private final NestedCensus inside;
        private final ValueExample.Place place;

        /** The field last seen at each place in a record, to spare a look-up. */
        private final @Nullable FieldTally[] recent = new FieldTally[RecordReader.MAX_FIELDS];

        Pass(String label, FileConfig config) {
            scanners = new Scanners(config);
            inside = new NestedCensus(scanners);
            place = new ValueExample.Place(label, row);
        }

        void run(RecordReader reader, QueryScope scope) {
            boolean more = reader.next(row);
            if (findings.layout() instanceof ReadFindings.Layout.Delimited table) {
                named(() -> table.names().forEach(Survey.this::field));
            }
            boolean fixed = findings.layout() instanceof ReadFindings.Layout.Log;
            Runnable add = this::addRecord;
            for (; more; more = reader.next(row)) {
                if (!fixed) {
                    named(add);
                }
                if (records++ % Batch.MAX_ROWS == 0) {
                    scope.check();
                }
            }
        }

        /** The census does not know which input passed its limits. */
        private void named(Runnable work) {
            try {
                work.run();
            } catch (MullionException failure) {
                throw failure.code()
                        .error(place.input() + ", line " + Math.max(1, row.line()) + ": " + failure.detail());
            }
        }

        private void addRecord() {
            for (int index = 0; index < row.size(); index++) {
                Cell cell = row.cell(index);
                FieldTally field = recent[index];
                if (field == null || !field.name.equals(cell.name())) {
                    field = field(cell.name());
                    recent[index] = field;
                }
                if (field.lastRecord == records) {
                    findings.obstruct("has a record with a field twice");
                }
                field.lastRecord = records;
                add(cell, field);
            }
        }

        private void add(Cell cell, FieldTally field) {
            field.portable &= cell.isPortable();
            field.values++;
            switch (cell.token()) {
                case NULL -> field.values--;
                case BOOLEAN -> field.booleans++;
                case BYTES -> nested.field(field.name).add(ObservedType.BINARY);
                case UUID -> nested.field(field.name).add(ObservedType.UUID);
                case STRING -> {
                    if (findings.layout() instanceof ReadFindings.Layout.Delimited) {
                        field.addText(cell, place);
                    } else {
                        field.addString(cell, scanners, place);
                    }
                }
                case UNTYPED -> field.addUntyped(cell, scanners, place);
                case NUMBER -> {
                    if (scanners.point().scan(cell)) {
                        field.point.add(scanners.point(), cell);
                    } else {
                        field.point.addUnreadable();
                    }
                }
                case NESTED -> {
                    field.nested++;
                    inside.count(cell, nested.field(field.name));
                }
            }
        }
    }
}
